from pydantic import BaseModel


class File(BaseModel):
    id: str
    name: str
    characters: int


class FileText(File):
    text: str
