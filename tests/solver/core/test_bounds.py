from mijnlieff.core.bounds import Bounds


def test_probes_close_in_on_the_margin_from_either_side():
    assert (Bounds.of_answer(1, True), Bounds.of_answer(1, False)) == ((1, None), (None, 0))
    assert Bounds.of_answer(0, False) == (None, -1)
    assert Bounds(None, 0).within(Bounds.of_answer(0, True)).margin == 0
    assert [Bounds(-1, 1).answer(target) for target in range(-1, 3)] == [True, None, None, False]


def test_a_choice_is_bounded_on_one_side_by_any_option_and_on_the_other_by_all():
    options = [Bounds(1, 1), Bounds(), Bounds(-2, 0)]
    assert (Bounds.of_choice("first", options), Bounds.of_choice("second", options)) == ((1, None), (None, 0))
    assert Bounds.of_choice("second", options[::2]) == (-2, 0)
