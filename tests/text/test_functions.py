import pytest

from unswayed.text.functions import around

# The lines marked | are the function, and the one marked > has changed.
CASES = [
    """\
 class Cart:
     def a(self):
         pass

|    @locked
|    def total(
|        self,
|    ) -> int:
|        for item in self.items:
|            add(
>                item,
|            )
|
|        return 1

     def b(self):""",
    """\
 package main

|func Copy(files []File) error {
|	if err != nil {
|		return err
|	} else {
>		log()
|	}
|	return nil
|}

 func Other() {}""",
    """\
 public class Shop {
|  public int total(List<Item> items)
|  {
|    while (more(items)) {
>      sum += 1;
|    }
|  }
   int other;
 }""",
    """\
 const a = 1;
|export const load = async (id) => {
>  return get(id);
|};
 const b = 2;""",
]


@pytest.mark.parametrize("case", CASES)
def test_the_function_around_a_line_is_found_whole(case):
    marks = [line[:1] for line in case.split("\n")]
    changed = marks.index(">") + 1
    found = around([line[1:] for line in case.split("\n")], changed, changed)
    assert list(found) == [number for number, mark in enumerate(marks, 1) if mark in ("|", ">")]


def test_outside_a_function_no_line_is_added():
    assert around([f"KEY_{n} = {n}" for n in range(100)], 50, 51) == range(50, 52)
