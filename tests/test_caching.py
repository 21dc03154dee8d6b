from concurrent.futures import ThreadPoolExecutor
from threading import Event

from astragal.caching import cached_property


class Slow:
    def __init__(self):
        self.begun, self.may_end, self.runs = Event(), Event(), 0

    @cached_property
    def value(self):
        self.runs += 1
        self.begun.set()
        return self.may_end.wait(30)


def test_one_objects_slow_property_holds_up_no_other_objects():
    stuck, other = Slow(), Slow()
    other.may_end.set()
    with ThreadPoolExecutor(1) as thread:
        waited = thread.submit(lambda: stuck.value)
        assert stuck.begun.wait(30)
        assert (other.value, other.value, other.runs) == (True, True, 1)
        stuck.may_end.set()
        assert waited.result()
