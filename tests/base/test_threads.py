"""Work that is shared out among threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.base import threads
from workbench.base.threads import parallel_map


@pytest.fixture(autouse=True)
def pool(monkeypatch):
    """Two threads, whatever the machine has."""
    mark = lambda: setattr(threads._this_thread, "pooled", True)  # noqa: E731
    with ThreadPoolExecutor(2, initializer=mark) as pool:
        monkeypatch.setattr(threads, "thread_count", lambda: 2)
        monkeypatch.setattr(threads, "_pool", lambda: pool)
        yield pool


@pytest.mark.parametrize("count", [0, 1, 2, 64, 65, 300])
def test_values_keep_the_order_of_their_items(count):
    assert parallel_map(str, range(count)) == [str(each) for each in range(count)]


@pytest.mark.parametrize("count", [10, 100])
def test_the_first_faulty_item_is_the_one_reported(count):
    later_failed = threading.Event()

    def fail(item):
        if item == 0:
            later_failed.wait(10)
        later_failed.set()
        raise IndexError(item)

    with pytest.raises(IndexError, match=r"^0$"):
        parallel_map(fail, range(count))


def test_two_items_run_at_once_and_a_nested_map_stays_in_its_thread():
    both = threading.Barrier(2, timeout=10)

    def threads_used(_):
        both.wait()
        return {threading.get_ident(), *parallel_map(lambda _: threading.get_ident(), range(50))}

    for _ in range(2):  # the first map must leave the caller free to share out again
        first, second = parallel_map(threads_used, range(2))
        assert (len(first), len(second), len(first | second)) == (1, 1, 2)


def test_a_short_map_does_not_wait_for_a_busy_pool(pool):
    done = threading.Event()
    busy = [pool.submit(done.wait, 10) for _ in range(2)]
    assert parallel_map(abs, [-1, -2, -3]) == [1, 2, 3]
    done.set()
    assert all(each.result() for each in busy)
