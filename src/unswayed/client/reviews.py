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

        if [text is not None, git is not None, staged].count(True) != 1:
            raise Invalid("Give exactly one of a text, a git range, or staged.", field="text")
        if text is not None and not text.strip():
            raise Invalid("The text is empty, so there is nothing to review.", field="text")
        terms |= {"title": title, "description": text}
        if text is None or repo is not None:
            terms |= await self._from_repository(repo or ".", git, staged, terms)
        terms["title"] = terms["title"] or title_of(terms["description"])
        proposal = await self.propose(**terms)
        if proposal.run not in ("failed", "cancelled"):
            return proposal
        await self.retry(proposal.id, max_cost=terms.get("max_cost"))
        return await self.get_proposal(proposal.id)

    async def _from_repository(
        self, repo: Folder, git: str | None, staged: bool, given: dict[str, Any]
    ) -> dict[str, Any]:
        """The terms that a repository adds to those given."""
        from unswayed.repos.reading import for_review

        with_pack = not (given.get("pack") or given.get("personas"))
        found = await asyncio.to_thread(for_review, repo, git, staged=staged, with_pack=with_pack)
        rules = [(await self.upload(path, data)).id for path, data in found.rules.items()]
        terms = found.seats | {
            "snapshot": (await self._stored(found.snapshot)).id,
            "rules": [*rules, *given.get("rules", ())],
        }
        if change := found.change:
            terms |= {"title": given["title"] or change.title, "description": change.text}
            terms["skipped"] = [{"path": p, "reason": why} for p, why in change.skipped.items()]
            terms["text_kind"] = "diff"
        return terms
