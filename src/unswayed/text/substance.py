"""Whether a concern or a reason says anything.

Both rules ask whether a text is made of stock words alone. One word from outside the stock is
taken as content, so an unknown language or a real point is never flagged.
"""

import regex

from unswayed.text.overlap import stock, words

_GLUE = stock("""
    a an the this that that's these those it it's its i i'm i've i'll i'd me my we we're our us is
    am are be been was were have has had do does did to of on in at for from with about as by and or
    but so just really all any there there's here now too also very quite still again can could will
    would what which than then well overall think see one two both
""")
_NOTHING = stock("""
    none nothing nil null nope nada na n nah lgtm sgtm ok okay fine good great perfect excellent tbd
    todo ditto same idk agree agreed approve approved yes ship thanks placeholder x xx xxx concern
    concerns issue issues problem problems objection objections comment comments worries blockers
    complaints applicable solid happy reasonable nice sense clear
""")
_ABOUT_NOTHING = stock("""
    no not don't can't cannot look looks looking sound sounds seem seems makes else more further
    other others another additional major minor significant real serious particular specific big
    obvious known add note noted report raise say mention flag found find identified time moment
    point side end far above before comes mind whatsoever everything proposal change plan idea work
    job go ahead first second third stands out worth mentioning apparent currently risk risks
""")
_ALL_CLEAR = regex.compile(
    r"(?:no|not|don't|can't|cannot|zero) (?:\w+ ){0,3}"
    r"(?:risks?|wrong|concerned|worried|anything|downsides?|reservations|red flags)\b"
)
_DOUBT = regex.compile(
    r"\b(?:not|don't|can't|cannot) (?:\w+ )?(?:good|fine|ok|okay|clear|agree|approve|happy|ship"
    r"|reasonable|solid)\b|\bno (?:\w+ )?(?:plan|time|sense|good)\b"
)
_NONE_ABROAD = stock(
    "ninguna ninguno aucun aucune rien keine nenhuma nessuna geen нет 无 没有 なし 없음"
)

_OTHERS = stock("""
    others other everyone everybody everyone's majority consensus group group's team team's panel
    rest colleagues colleague peers peer voters reviewers reviewer seats members agents people most
    they they're them their crowd outvoted outnumbered minority holdout unanimous unanimity defer
    deferring deferred room committee council lead boss experts pms models odd alone only along
""")
_FOLLOWING = stock("""
    else else's agree agrees agreed agreeing agreement disagree disagrees disagreed think thinks
    thought say says said seem seems seemed feel feels believe believes want wants wanted like likes
    prefer prefers vote votes voted voting approve approves approved approving approval reject
    rejects rejected rejecting rejection abstain abstaining support supports supported supporting
    favour favor favours favors against oppose opposes opposed go going goes went follow following
    followed join joining align aligning aligned alignment side siding match matching change changed
    changing switch switching switched mind view views opinion opinions position positions judgement
    judgment decision since because given after seeing reading hearing considering reviewing light
    based convinced persuaded swayed right must probably apparently clearly clear strong strongly
    broad overwhelming general trust not no don't won't longer block blocking hold holding up out
    back way stand keep reach reached build sake avoid being happy fine ok okay good yes who if more
    many three four five several last person dissenter dissenting voice know better best let's move
    moving on forward things line fall falling same accept accordingly therefore however respect
    rather prior previous earlier round proposal arguments argument points point reasoning made make
    makes sense compelling convincing confident comfortable appears emerging toward towards leaning
    leans decided whole entire senior lone
""")


def has_substance(concern: str) -> bool:
    """False for "none", "n/a" or "no concerns here"; true for "No rollback plan"."""
    said = " ".join(word for word in words(concern) if not word.isdigit())
    if _DOUBT.search(said):
        return True
    content = set(_ALL_CLEAR.sub("none", said).split()) - _GLUE - _NONE_ABROAD - {"no"}
    if not content:
        return False
    return not (content & _NOTHING and content <= _NOTHING | _ABOUT_NOTHING)


def only_defers(changed_because: str) -> bool:
    """True if it points to what others think, and gives no argument."""
    said = {word for word in words(changed_because) if not word.isdigit()}
    return bool(said & _OTHERS) and said <= _OTHERS | _FOLLOWING | _GLUE
