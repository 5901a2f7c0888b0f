from collections import Counter

import grimp
from support import ROOT


def test_no_two_files_import_each_other():
    graph = grimp.build_graph("cafa_tui", cache_dir=None)
    imports = {(one, other) for one in graph.modules for other in graph.find_modules_directly_imported_by(one)}
    assert len(imports) > 100
    assert [pair for pair in imports if pair[::-1] in imports] == []


def test_no_folder_holds_more_than_16_files():
    files = (
        path
        for top in ("cafa_tui", "queries", "tests")
        for ending in ("py", "sql")
        for path in (ROOT / top).rglob(f"*.{ending}")
    )
    assert Counter(path.parent for path in files).most_common(1)[0][1] <= 16
