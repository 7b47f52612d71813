from pydantic import BaseModel, Field


class Exported(BaseModel):
    org: str
    rows: int
    notices: list[str]


class Imported(Exported):
    jobs: int = Field(description="Runs, deadlines and deliveries that a worker will take up.")
