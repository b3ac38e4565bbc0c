import numpy as np
import pytest

import sygno_fast as sf

TABLE = {
    "rollcall": [1, 2, 3, 4],
    "date": ["2015-01-01", "2015-12-31", "2016-06-30", "2016-07-01"],
    "topic": ["Tax", "war", "tax", None],
    "a": ["yes", "yes", "yes", "yes"],
    "b": ["yes", "no", "abstain", "no"],
    "c": ["NA", "NA", "no", "absent"],
}
VOTES = sf.read_votes(TABLE, members={"member": list("abc"), "party": list("XXY")})


@pytest.mark.parametrize(
    ("options", "members", "rollcalls"),
    [
        ({"since": "2015-12-31", "until": "2016-06-30"}, "abc", (2, 3)),
        ({"where": {"topic": "tax"}}, "abc", (1, 3)),
        ({"where": {"year": [2016], "topic": lambda topic: "a" in topic}}, "abc", (3,)),
        ({"min_minority": 0.1}, "abc", (2, 3, 4)),
        ({"min_attendance": 0.5}, "ab", (1, 2, 3, 4)),
        ({"members": ["A", "c"]}, "ac", (1, 2, 3, 4)),
        ({"parties": "Y", "min_minority": 0.1}, "c", (2, 3, 4)),
    ],
)
def test_filter(options, members, rollcalls):
    votes = VOTES.filter(**options)
    assert (votes.members, votes.rollcalls) == (tuple(members), rollcalls)
    rows, columns = ["abc".index(member) for member in members], np.array(rollcalls) - 1
    np.testing.assert_array_equal(votes.casts, VOTES.casts[np.ix_(rows, columns)])
    assert sum(len(group.members) for group in votes.dropped) == 3 - len(members)


def test_lopsided_roll_calls_are_counted():
    votes = sf.Votes.from_matrix([[1] * 10, [1] * 8 + [-1] * 2]).filter(min_minority=0.025)
    assert (votes.rollcalls, votes.notes[0][:12]) == ((8, 9), "8 roll calls")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "01/02/2016"}, "2015-12-31"),
        ({"since": "2030-01-01"}, "leaves no votes"),
        ({"where": {"colour": 1}}, "no attribute 'colour'; they have date, topic"),
        ({"members": "z"}, "no member 'z'"),
        ({"parties": "Z"}, "no party 'Z'"),
        ({"min_minority": 2.5}, "share"),
    ],
)
def test_bad_filters(options, message):
    with pytest.raises(ValueError, match=message):
        VOTES.filter(**options)


def test_split():
    years = VOTES.split("year")
    assert {year: part.members for year, part in years.items()} == {
        2015: ("a", "b"),
        2016: ("a", "b", "c"),
    }
    assert {topic: part.rollcalls for topic, part in VOTES.split("topic").items()} == {
        "Tax": (1, 3),
        "war": (2,),
        None: (4,),
    }


def test_two_ids_are_one_member_if_asked():
    votes = sf.Votes.from_matrix([[1, 1, 0, 0], [0, 0, -1, 1], [-1] * 4], members=[11, 91, 5])
    merged = votes.merge_members({91: 11})
    assert merged.members == (11, 5)
    assert sf.agreement(merged).shared[0].tolist() == [4, 4]
    with pytest.raises(ValueError, match="vote differently on roll call 0"):
        votes.merge_members({5: 11})
