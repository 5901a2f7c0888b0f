import pytest

from cafa_tui.scoring.entities.cells import COSTS, BrokenCellError, compare, read_cell


@pytest.mark.parametrize(
    ("expected", "found", "statuses"),
    [
        ('{"a": 70}', '{"a": 17}', ["changed"]),
        ('{"a": 70}', '{"A": "seventy"}', ["format only"]),
        ('{"a": 1e3}', '{"a": "1,000"}', ["format only"]),
        ('{"a": 0.1000000000000000001}', '{"a": 0.1}', ["changed"]),
        ('{"a": [1, 1, 2]}', '{"a": [2, 1]}', ["same", "dropped", "same"]),
        ('{"a": 1, "a": 2}', '{"a": [1, 2]}', ["same", "same"]),
        ('{"a": 1}', '{"b": 1}', ["dropped", "invented"]),
        ('{"a": ["7", "$7"]}', '{"a": ["$7.00", "€7"]}', ["format only", "format only"]),
        ('{"a": {"x": 5, "y": "Ann"}}', '{"a": {"Y": "ann", "x": "five", "z": null}}', ["format only"]),
        ('{"a": {"x": "$5"}}', '{"a": {"x": "€5"}}', ["changed"]),
        ('{"a": true, "b": 0}', "{'b': 0, 'a': True}", ["same", "same"]),
        ('{"a": -2.5, "b": [1, 2]}', "{'a': np.float64(-2.5), 'b': array([1, 2]), 'c': nan}", ["same"] * 3),
        ('{"a": "2026-02-03"}', "{'a': datetime.date(2026, 2, 3)}", ["same"]),
        ('{"a": null, "b": "", "c": [], "d": NaN, "e": [null]}', "{}", []),
        (r'{"a": "x\ud83d"}', '{"a": "x"}', ["same"]),
        (r'{"a": "\ud83d\ude00"}', '{"a": "😀"}', ["same"]),
    ],
)
def test_comparison(expected, found, statuses):
    assert [row.status for row in compare(read_cell(expected), read_cell(found), "en")] == statuses


def test_a_json_number_is_not_read_by_the_trials_language():
    rows = compare(read_cell('{"a": 1.234}'), read_cell('{"a": 1234}'), "fr")
    assert sum(COSTS[row.status] for row in rows) == 2


@pytest.mark.parametrize("cell", [None, "", " ", "NaN", "nan", "null"])
def test_blank_is_not_annotated(cell):
    assert read_cell(cell) is None


@pytest.mark.parametrize("cell", ['{"a": 1', "amount 5", "5", '["a"]', "{'a': __import__('os').getcwd()}", "{**x}"])
def test_broken_cells(cell):
    with pytest.raises(BrokenCellError):
        read_cell(cell)


@pytest.mark.parametrize("quote", "\"'")
def test_depth_limit(quote):
    def nested(depth):
        return f"{{{quote}a{quote}: " * depth + "1" + "}" * depth

    assert read_cell(nested(32))
    for depth in (33, 50_000):
        with pytest.raises(BrokenCellError, match="32 deep"):
            read_cell(nested(depth))
