import threading

import pytest

from assistant.search.turns import Turns
from config.services.process import wait_until


def test_turns_come_in_order_of_arrival_even_after_a_failure():
    turns, served = Turns(at_once=1), []

    def search(number):
        with turns.taken():
            served.append(number)

    people = [threading.Thread(target=search, args=[number]) for number in range(5)]
    with pytest.raises(ZeroDivisionError), turns.taken():
        for number, person in enumerate(people, start=1):
            person.start()
            wait_until(lambda number=number: len(turns._waiting) == number, 10)
        raise ZeroDivisionError
    for person in people:
        person.join(10)

    assert served == [0, 1, 2, 3, 4]
