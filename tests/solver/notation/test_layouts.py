"""Drawings of layouts in which a row or a square could be lost."""

import pytest

from mijnlieff import InputError, Rules


@pytest.mark.parametrize(
    ("drawing", "layout"),
    [
        ("Board #2, 3 x 2\nby Max\n\nxxx\nx.x", "xxx/x.x"),
        ("My board;;\n;;\nx;x;x\nx;;x\n;;", "xxx/x.x"),
        ("xxx,,\nx.x,,", "xxx/x.x"),
        ("My board\n/xxx/x.x/", "xxx/x.x"),
        ("x,x\n.,\nx,x", "xx/../xx"),
    ],
)
def test_titles_and_empty_cells_round_a_drawing_are_skipped(drawing, layout):
    assert Rules(drawing).layout == layout


@pytest.mark.parametrize(
    ("drawing", "complaint"),
    [
        ("xxx the top row\nxxx", "row 1 holds 't'"),
        ("x,x,a note\nx,x,", "a cell of row 1 holds 'a note'"),
        ("xxx,xxx,xxx", "a cell of row 1 holds 'xxx'"),
        ("x,x\n,\nx,x", "row 2 is empty"),
        ("xx/xx//xx", "row 3 is empty"),
        ("####\n#xx#\n####", "both x and #"),
        ("My board", "row 1 holds 'M'"),
    ],
)
def test_a_drawing_that_could_be_misread_is_refused(drawing, complaint):
    with pytest.raises(InputError, match=complaint):
        Rules(drawing)
