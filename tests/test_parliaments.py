"""What the defaults say of real parliaments, against reference values and the record."""

import numpy as np
import pandas as pd
import pytest

import sygno_fast as sf
import twins

CHAMBERS = [
    *(f"S{congress:03}" for congress in range(77, 118)),
    *(f"H{congress:03}" for congress in (91, 102, 108, 117)),
    *("Commons 2010", "UN", "European Parliament"),
    *(f"Brazil {year}" for year in range(2011, 2018)),
]
SOUTH = {"AL", "AR", "FL", "GA", "LA", "MS", "NC", "SC", "TN", "TX", "VA"}


@pytest.fixture(scope="module")
def read(data, voteview, whole_brazil):
    def read(name):
        other = data / "other-votes"
        match name.split():
            case ["Brazil", year]:
                return whole_brazil.split("year")[int(year)]
            case ["Commons", _]:
                members = other / "votematrix-2010.txt"
                path = other / "votematrix-2010.dat.xz"
                return sf.read_votes(path, codes="publicwhip", members=members)
            case ["UN"]:
                return sf.read_votes(other / "un_votes.csv.xz")
            case ["European", "Parliament"]:
                return sf.read_votes(other / "all-votes.xlsx")
            case ["H108"]:
                return sf.read_voteview(voteview / "hou108kh.ord.xz")
        if name.startswith("H"):
            return sf.read_voteview(voteview / f"HS{name[1:]}_votes.csv.xz", chamber="House")
        return sf.read_voteview(voteview / f"{name}_votes.csv.xz")

    return read


@pytest.fixture(scope="module")
def reference(data):
    table = pd.read_csv(data / "reference/separation.csv", index_col="chamber")
    assert sorted(table.index) == sorted(CHAMBERS)
    return table


@pytest.fixture(scope="module")
def senates(voteview):
    return sf.series(voteview, chamber="Senate").to_frame()


def surnames(members):
    return {name.partition(",")[0].title() for name in members["name"]}


@pytest.mark.parametrize("name", CHAMBERS)
def test_reference_values(read, reference, name):
    row, result = reference.loc[name], sf.polarization(read(name))
    assert (result.network, result.graph.n_nodes) == (row.network, row.members)
    assert result.divided
    tolerance = 0.01 if result.frustration.optimal else 0.02
    assert result.separation.within == pytest.approx(row.within, abs=tolerance)
    assert result.separation.across == pytest.approx(row.across, abs=tolerance)
    names = result.graph.names
    assert names[result.centrist_rows[0]] == row.first_centrist
    assert names[result.maverick_rows[0]] == row.first_maverick


def test_the_senates_gap_peaked_in_the_117th(senates):
    assert senates["gap"].idxmax() == 117
    balance = senates.loc[[116, 117], "frustration_balance"]
    assert balance.tolist() == pytest.approx([0.956, 0.978], abs=0.001)


def test_the_gap_follows_the_parties_distance_in_dw_nominate(senates, voteview):
    parties = pd.read_csv(voteview / "HSall_parties.csv").query("chamber == 'Senate'")
    means = parties.pivot_table("nominate_dim1_mean", "congress", "party_code")
    distance, recent = means[200] - means[100], senates.loc[104:117]
    assert recent["gap"].corr(distance) == pytest.approx(0.69, abs=0.03)
    assert abs(recent["frustration_balance"].corr(distance)) < 0.15
    everyone = sf.series(voteview, chamber="Senate", min_votes=0).to_frame().loc[104:117]
    assert everyone["frustration_balance"].corr(distance) == pytest.approx(-0.12, abs=0.01)


def test_centrists_and_mavericks_of_the_117th_house(read):
    result = sf.polarization(read("H117"))
    assert surnames(result.centrists(4)) == {"Fitzpatrick", "Katko", "Kinzinger", "Upton"}
    assert surnames(result.mavericks(4)) == {"Roy", "Massie", "Greene", "Biggs"}


def test_sanders_and_paul_are_mavericks(read):
    result = sf.polarization(read("S115"))
    assert {"Sanders", "Paul"} <= surnames(result.mavericks(10)) - surnames(result.centrists(10))


def test_the_commons_is_the_coalition_against_the_rest(read):
    members = sf.polarization(read("Commons 2010")).members
    camps = members.groupby("party")["camp"].agg(set)
    assert (camps["Con"], camps["LDem"], camps["Lab"]) == ({1}, {1}, {-1})


def test_a_single_party_has_camps_too(read):
    senate = read("S088")
    democrats = senate.keep_members(np.array(senate.parties) == "Democrat", "")
    result = sf.polarization(democrats)
    assert (result.network, result.divided) == ("excess", True)
    assert result.members.query("camp == -1")["state"].isin(SOUTH).mean() > 0.6


def test_no_camp_of_the_supreme_court_rests_on_one_case(data):
    votes = sf.read_votes(
        data / "as-published/supreme-court.csv.xz",
        member="justiceName",
        rollcall="caseIssuesId",
        vote="majority",
        codes={2: "yea", 1: "nay"},
    )
    result = sf.polarization(votes)
    signs = twins.sides(result.graph.origin.casts_of(result.graph.nodes))
    contested = (signs > 0).any(axis=0) & (signs < 0).any(axis=0)
    assert (signs[:, contested] != 0).sum(axis=1).min() >= 25
    liberals = {"HLBlack", "WODouglas", "FMurphy", "WBRutledge"}
    assert set(result.members.query("camp == -1").index) == liberals


def test_the_superpowers_are_the_poles_of_1961_to_1964(data):
    edges = pd.read_csv(data / "signnet/edges.csv.xz").query("graph == 'cow_61-64'")
    graph = sf.Graph.from_edges(edges[["source", "target", "sign"]].itertuples(index=False))
    result = sf.polarization(graph)
    usa, ussr = result.members.loc[["USA", "RUS"], "position"]
    assert usa * ussr < -0.5
    assert not {"USA", "RUS"} & set(result.centrists().index)


def test_the_southern_democrats_are_a_third_bloc_of_the_88th_senate(read):
    period = sf.cluster(read("S088")).periods["all"]
    assert (period.blocs.divided, period.blocs.n_groups) == (True, 3)
    third = period.members[period.blocs.labels == period.blocs.sizes.argmin()]
    assert len(third) == pytest.approx(21, abs=2)
    assert set(third["party"]) == {"Democrat"}
    assert third["state"].isin(SOUTH).mean() > 0.8


def test_no_senate_is_one_bloc_or_has_a_bloc_of_mavericks(read):
    for congress in range(77, 118):
        blocs = sf.cluster(read(f"S{congress:03}")).periods["all"].blocs
        assert blocs.divided, congress
        assert blocs.sizes.max() < 0.7 * blocs.sizes.sum(), congress
        assert blocs.sizes.min() >= 3, congress


def homes(period, *parties):
    """Return the bloc that holds most of each party."""
    party = period.members["party"].to_numpy()
    return [pd.Series(period.blocs.labels[party == name]).mode()[0] for name in parties]


@pytest.mark.parametrize("year", [2012, 2013, 2014])
def test_brazil_had_three_blocs(brazil, year):
    period = sf.cluster(brazil[year]).periods["all"]
    assert period.blocs.divided
    assert (period.blocs.sizes > 0.05 * period.blocs.sizes.sum()).sum() == 3
    assert len(set(homes(period, "PT", "PMDB", "PSDB"))) == 3


def test_pt_and_psdb_were_apart_during_the_impeachment(brazil):
    assert len(set(homes(sf.cluster(brazil[2016]).periods["all"], "PT", "PSDB"))) == 2


@pytest.mark.parametrize("opposition", [3, 5, 10])
def test_a_small_opposition_does_not_make_blocs_of_the_majoritys_noise(opposition):
    rng, sides = np.random.default_rng(opposition), np.arange(100) >= 100 - opposition
    slips = np.where(rng.random((100, 200)) < 0.05, -1, 1)
    votes = sf.Votes.from_matrix(np.outer(1 - 2 * sides, rng.choice([-1, 1], 200)) * slips)
    clustered, found = sf.cluster(votes).periods["all"], sf.communities(votes).communities
    assert clustered.blocs.labels.tolist() == found.labels.tolist() == sides.tolist()
    assert clustered.clustering.relative == clustered.blocs.relative_imbalance(relaxed=False)
    assert found.modularity == sf.modularity(found.graph, sides)


def test_a_small_third_bloc_is_not_cut_through():
    rng, blocs = np.random.default_rng(1), np.repeat([0, 1, 2], [30, 20, 12])
    for _ in range(15):
        lines = rng.choice([1, -1], (3, 200))
        slips, present = rng.random((62, 200)) < 0.25, rng.random((62, 200)) > 0.15
        votes = sf.Votes.from_matrix(lines[blocs] * np.where(slips, -1, 1) * present)
        assert sf.cluster(votes).periods["all"].blocs.labels.tolist() == blocs.tolist()


def test_a_month_of_twelve_roll_calls_has_its_government_and_opposition(brazil):
    assert sf.polarization(brazil[2015].split("month")["2015-04"]).divided
