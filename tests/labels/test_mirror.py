from pathlib import Path

from support import row, save

from cafa_tui.db.store import Store
from cafa_tui.db.tasks import Task, together
from cafa_tui.labels.opinions import Change
from cafa_tui.review.labelling.decisions import apply
from cafa_tui.review.session import Viewer, open_session


def test_every_thread_sees_a_label_as_soon_as_it_is_given():
    session = open_session(Path(save([row(f"T{n}") for n in range(20)])), viewer=Viewer("ana"))

    def counts():
        return session.value("select (count(impact_level), (select count(*) from journal)) from trials")

    for number in range(1, 21):
        apply(session, [Change(number, "label", "L2", None)])
        assert together(counts, counts, counts) == [(number, number)] * 3


def test_a_postponed_write_outlives_the_task_that_sets_it_off():
    store, task = Store(), Task()
    store.run("create table numbers (n int)")
    store.postpone(task.cancel, lambda: store.append("numbers", [(1,)]))
    task.run(store.do_postponed)
    assert store.rows("from numbers") == [(1,)]
