"""The manual shows what its commands really print."""

import pytest
import transcripts


@pytest.mark.parametrize("page", transcripts.pages(), ids=lambda page: page.name)
def test_a_page_shows_what_its_commands_print(page):
    shown = page.read_text("utf-8")
    differences = transcripts.differences(shown, transcripts.replayed(shown))
    assert not differences, f"If this is right, run scripts/transcripts.py --update\n{differences}"


def test_wrong_output_is_replaced_by_the_real():
    page = "```diff\n--- a.txt\n+one\n```\n```console\n$ cat a.txt; false\n{}$ echo $?\n{}```\n"
    assert transcripts.replayed(page.format("two\n", "")) == page.format("one\n", "1\n")


def test_a_later_command_is_given_the_real_id():
    page = "```console\n$ echo PIT-aaaaaa | tee id\nPIT-7f3k2m\n$ grep -c PIT-7f3k2m id\n1\n```\n"
    assert transcripts.replayed(page) == page


@pytest.mark.parametrize("step", ["```diff\n--- shop/cart.py\n-absent\n```", "<!-- $ false -->"])
def test_a_step_that_can_t_be_followed_is_an_error(step):
    with pytest.raises(RuntimeError):
        transcripts.replayed(step)
