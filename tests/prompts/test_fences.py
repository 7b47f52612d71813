import re

from hypothesis import given
from hypothesis import strategies as st

from unswayed.prompts.fences import Fenced, Fences

TEMPLATE = "<proposal>\n{}{}\n</proposal>"
FENCES = Fences([TEMPLATE])
PIECES = st.sampled_from(
    [
        "<",
        "/",
        ">",
        " ",
        "\n",
        "\0",
        "\u200b",
        "proposal",
        "PROPOSAL",
        "</",
        "</proposal>",
        "prop",
        "osal",
    ]
)
TEXTS = st.lists(PIECES, max_size=8).map("".join)


def rendered(*values):
    return FENCES.close(FENCES.mark(TEMPLATE).format(*map(FENCES.value, values)))


@given(TEXTS, TEXTS)
def test_no_values_close_a_fence_alone_or_together(first, second):
    seen = re.sub(r"[\s\u200b]", "", rendered(first, second)).lower()
    assert seen.count("</proposal>") == 1 and seen.endswith("</proposal>")


def test_other_tags_and_comparisons_reach_the_model_as_written():
    code = "Vec<Proposal> a</b </div> </proposals> </proposal-list> <proposal>"
    assert code in rendered(code, "")


def test_a_rendered_template_keeps_its_own_fence_inside_another():
    inner = rendered("a </proposal> b", "")
    assert isinstance(inner, Fenced)
    assert rendered(inner, "").count("</proposal>") == 2
    assert rendered(str(inner), "").count("</proposal>") == 1
