import asyncio
from typing import Any

from unswayed.client.proposals import AsyncProposals
from unswayed.client.results import Proposal
from unswayed.client.runs import Folder
from unswayed.errors import Invalid


class AsyncReviews(AsyncProposals):
    async def start_review(
        self,
        /,
        text: str | None = None,
        *,
        git: str | None = None,
        staged: bool = False,
        repo: Folder | None = None,
        title: str | None = None,
        **terms: Any,
    ) -> Proposal:
        """Have model seats vote on a text, a `git` range or what is `staged`. Returns at once.

        Seats can read the repository `repo`, which for a change is by default the current one.
        It takes the terms of `propose`. If its `ref` finds the same review stopped, that goes on.
        """
        from unswayed.text.titles import title_of

        if text is None and git is None and not staged:
            raise Invalid("Give a text to review, or a git range on your machine.", field="text")
        if [text is not None, git is not None, staged].count(True) > 1:
            raise Invalid("Give only one of a text, a git range and staged.", field="text")
        if text is not None and not text.strip():
            raise Invalid("The text is empty, so there is nothing to review.", field="text")
        terms |= {"title": title, "description": text}
        if text is None or repo is not None:
            terms |= await self._from_repository(repo or ".", git, terms)
        terms["title"] = terms["title"] or title_of(terms["description"])
        proposal = await self.propose(**terms)
        if proposal.run not in ("failed", "cancelled"):
            return proposal
        await self.retry(proposal.id, max_cost=terms.get("max_cost"))
        return await self.get_proposal(proposal.id)

    async def _from_repository(
        self, repo: Folder, git: str | None, given: dict[str, Any]
    ) -> dict[str, Any]:
        """The terms that a repository adds to those given."""
        from unswayed.repos import reading
        from unswayed.text.kinds import kind_of

        if text := given["description"]:
            is_diff = (given.get("text_kind") or kind_of(text)) == "diff"
            found = await asyncio.to_thread(reading.for_text, repo, text, is_diff=is_diff)
        else:
            found = await asyncio.to_thread(reading.for_change, repo, git)
        rules = [(await self.upload(path, data)).id for path, data in found.rules.items()]
        terms: dict[str, Any] = {
            "snapshot": (await self._stored(found.snapshot)).id,
            "rules": [*rules, *given.get("rules", ())],
        }
        if not (given.get("pack") or given.get("personas")):
            terms |= found.seats
        if change := found.change:
            terms |= {"title": given["title"] or change.title, "description": change.text}
            terms["skipped"] = [{"path": p, "reason": why} for p, why in change.skipped.items()]
            terms["text_kind"] = "diff"
        return terms
