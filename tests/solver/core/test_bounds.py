from mijnlieff.core.bounds import Bounds


def test_probes_close_in_on_the_margin_from_either_side():
    assert Bounds().after_probe("first", 1, is_secured=True) == (1, None)
    assert Bounds().after_probe("first", 1, is_secured=False) == (None, 0)
    assert Bounds().after_probe("second", 1, is_secured=True) == (None, -1)
    assert Bounds(None, 0).after_probe("second", 1, is_secured=False).margin == 0


def test_a_choice_is_bounded_on_one_side_by_any_option_and_on_the_other_by_all():
    options = [Bounds(1, 1), Bounds(), Bounds(-2, 0)]
    assert (Bounds.of_choice("first", options), Bounds.of_choice("second", options)) == ((1, None), (None, 0))
    assert Bounds.of_choice("second", options[::2]) == (-2, 0)
