"""The rules of review: given what was said of one field, what stands and what is asked next."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from archive.models import Basis, Mode, Way

FINAL_WAYS = (Way.ARBITRATION, Way.EDITOR, Way.SUGGESTION)
ENOUGH = 2  # votes. The machine and a trusted person have one each.
UNTRUSTED_WEIGHT = 0.5
MOST_VOTES = 5


class Vote(Struct, frozen=True):
    order: int
    author: int | None
    way: str
    mode: str
    key: str  # equal for answers that agree
    trusted: bool = True

    @property
    def weight(self) -> float:
        return 1 if self.trusted else UNTRUSTED_WEIGHT


class Team(Struct, frozen=True):
    """The people who can be expected to answer."""

    keyers: frozenset[int] = frozenset()
    arbitrators: frozenset[int] = frozenset()
    strangers: frozenset[int] = frozenset()  # keyers from whom some records are kept

    def without(self, authors: frozenset[int]) -> "Team":
        return Team(self.keyers - authors, self.arbitrators - authors, self.strangers - authors)


class Claim(Struct, frozen=True):
    """What the audit is checking."""

    key: str
    after: int  # only later votes judge it


class Case(Struct, frozen=True):
    mode: str
    team: Team
    is_name: bool = False
    machine: str | None = None
    acceptable: bool = False
    nearly_sure: bool = False  # the machine is, of a text that nobody would type by luck
    first_way: Way = Way.BLIND
    votes: Sequence[Vote] = ()
    claim: Claim | None = None
    shown_to: frozenset[int] = frozenset()  # as a known-answer field

    @property
    def authors(self) -> frozenset[int]:
        """Those who have seen an answer that stands, or given one."""
        authors = frozenset(vote.author for vote in self.votes if vote.author)
        return authors | self.shown_to if authors else authors

    @property
    def free(self) -> Team:
        """Nobody checks their own answer."""
        return self.team.without(self.authors)

    @property
    def unprompted(self) -> "Case":
        """Readers report only errors, so what they prompt says nothing of how common those are."""
        votes = [vote for vote in self.votes if vote.way != Way.SUGGESTION]
        return replace(self, votes=votes) if len(votes) < len(self.votes) else self

    @property
    def auditor(self) -> Vote | None:
        """Someone who saw the value can fault it, but only a blind answer can bear it out."""
        if not (claim := self.claim):
            return None
        later = (v for v in self.unprompted.votes if v.order > claim.after and v.trusted)
        return next((v for v in later if v.way == Way.BLIND or v.key != claim.key), None)


class Verdict(Struct, frozen=True):
    basis: Basis
    vote: Vote | None = None  # whose text is shown; with none, the machine's
    ask: Way | None = None


def decide(case: Case) -> Verdict:
    auditor = case.auditor
    if case.claim and auditor and auditor.key != case.claim.key:
        if any(v.way in FINAL_WAYS and v.order >= auditor.order for v in case.votes):
            return _unaudited(case)
        if case.free.arbitrators:
            return Verdict(Basis.DOUBTED, auditor, Way.ARBITRATION)
        return _by_votes(case, case.free)
    verdict = _unaudited(case)
    if case.claim and not auditor and not verdict.ask and case.free.keyers:
        return replace(verdict, ask=Way.BLIND)
    return verdict


def _unaudited(case: Case) -> Verdict:
    if not case.votes:
        if case.acceptable and case.mode != Mode.CLASSIC:
            return Verdict(Basis.ACCEPTED)
        return Verdict(Basis.DOUBTED, ask=Way.BLIND if case.claim else case.first_way)
    if final := [vote for vote in case.votes if vote.way in FINAL_WAYS]:
        return Verdict(_final_basis(final[-1], case.votes), final[-1])
    if len(case.votes) == 1 and (basis := _standing_alone(case.votes[0], case)):
        return Verdict(basis, case.votes[0])
    return _by_votes(case, Team() if case.mode == Mode.SOLO else case.free)


def _final_basis(final: Vote, votes: Sequence[Vote]) -> Basis:
    if final.way == Way.ARBITRATION:
        return Basis.ARBITRATED
    keyed_it = any(
        v.author == final.author and v.way not in (Way.EDITOR, Way.SUGGESTION) for v in votes
    )
    seconded = any(v.author != final.author and v.key == final.key for v in votes)
    return Basis.SINGLE_KEYED if keyed_it and not seconded else Basis.EDITED


def _standing_alone(vote: Vote, case: Case) -> Basis | None:
    """By the mode in which it was given, so that a change of mode reopens no finished work."""
    if vote.way == Way.IMPORTED:
        return Basis.IMPORTED
    if vote.trusted and vote.way == Way.SIGHTED:
        return Basis.CONFIRMED if vote.key == case.machine else Basis.SINGLE_KEYED
    if case.nearly_sure and (vote.way, vote.mode, vote.key) == (
        Way.BLIND,
        Mode.BLIND,
        case.machine,
    ):
        return Basis.AGREED  # even a careless person's slips seldom land on the machine's
    return Basis.SINGLE_KEYED if vote.trusted and vote.mode == Mode.SOLO else None


def _by_votes(case: Case, free: Team) -> Verdict:
    classic = case.mode == case.votes[-1].mode == Mode.CLASSIC
    people: dict[str, float] = defaultdict(float)
    for vote in case.votes:
        people[vote.key] += vote.weight
    support = {
        key: weight + (key == case.machine and not classic) for key, weight in people.items()
    }
    ranks = {key: (support[key], people[key]) for key in people}
    best = max(case.votes, key=lambda v: (ranks[v.key], v.trusted, -v.order))
    leads = list(ranks.values()).count(ranks[best.key]) == 1
    enough = leads and support[best.key] >= ENOUGH
    differ = len({vote.key for vote in case.votes if vote.trusted}) > 1
    contested = differ and (case.is_name or classic or not enough)
    may_key = bool(free.keyers) and len(case.votes) < MOST_VOTES
    shown = max(case.votes, key=lambda v: (v.trusted, ranks[v.key], -v.order))

    if contested and free.arbitrators:
        return Verdict(Basis.DOUBTED, shown, Way.ARBITRATION)
    # With no arbitrator, a third person does better on a name than the machine's casting vote.
    if enough and not (contested and people[best.key] < ENOUGH and may_key):
        return Verdict(Basis.DOUBLE_KEYED if people[best.key] >= ENOUGH else Basis.AGREED, best)
    if may_key:
        return Verdict(Basis.DOUBTED, shown, Way.BLIND)
    if free.arbitrators:
        return Verdict(Basis.DOUBTED, shown, Way.ARBITRATION)
    undecided = differ or (len(people) > 1 and not shown.trusted)
    return Verdict(Basis.DISPUTED if undecided else Basis.SINGLE_KEYED, shown)
