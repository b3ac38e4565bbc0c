"""The report's page, in a real browser."""

import re
import shlex
import shutil
from dataclasses import replace

import numpy as np
import pytest

import sygno_fast as sf
from examples import CAMPS, random_matrix, write_senate
from sygno_fast.model.records import Attributes
from sygno_fast.plot.network_scenes import network_scene

sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = sync_api.expect

MARKUP = "</script><img src=x onerror=alert(1)><b>$$x^$$ @name</b><!--"
ACCENTED = "Velázquez, Łucja"


def chamber(seed=0):
    votes = sf.simulate_votes(24, 120, rng=seed)
    parties = [MARKUP if party == votes.parties[0] else party for party in votes.parties]
    return replace(
        votes,
        title="",
        attributes=Attributes({"name": [MARKUP, ACCENTED, *votes.members[2:]], "party": parties}),
        rollcall_attributes=Attributes({"description": [MARKUP] * 120}),
    )


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed; on Debian, apt-get install chromium")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open pages, which must log no error and ask for nothing but themselves."""
    faults, tabs = [], []

    def visit(html, ready="[aria-busy=false]", **options):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        tabs.append(tab := browser.new_page(offline=True, **options))
        tab.on("console", lambda m: m.type in ("error", "warning") and faults.append(m.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        own = (file.as_uri(), "data:")
        tab.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        tab.goto(file.as_uri())
        tab.wait_for_selector(ready)
        return tab

    yield visit
    for tab in tabs:
        tab.close()
    assert not faults


@pytest.fixture(scope="module")
def result():
    return sf.polarization(chamber())


@pytest.fixture(scope="module")
def page(result):
    return sf.explore(result, title=MARKUP)


def search(tab, text):
    tab.locator("#search").fill(text)
    tab.locator("#search").press("Enter")


def dot_of(tab, row):
    """Where Bokeh has drawn a member, within the plot."""
    return tab.evaluate(
        """async (row) => {
            const { frame } = Bokeh.index.roots[0], [{ x, y }] = (await readData()).periods;
            return { x: frame.x_scale.compute(x[row]), y: frame.y_scale.compute(y[row]) };
        }""",
        row,
    )


def test_hover_and_click_name_a_member_and_markup_stays_text(visit, page, result):
    tab = visit(page.html)
    expect(tab.locator("h1")).to_have_text(MARKUP)
    expect(tab.locator("#legend")).to_contain_text(MARKUP)
    row = result.graph.names.index(MARKUP)
    tab.locator("#plot").hover(position=dot_of(tab, row))
    expect(tab.locator("#tip strong")).to_contain_text(MARKUP)
    expect(tab.locator("#tip")).to_contain_text(f"{result.positions[row]:.3f}")
    tab.locator("#plot").click(position=dot_of(tab, row))
    expect(tab.locator("#chosen")).to_contain_text(MARKUP)
    expect(tab.locator("#members tr[aria-current=true] th")).to_contain_text(MARKUP)
    assert not tab.locator("img[src=x]").count()


def test_search_ignores_accents_and_shows_allies_and_crossings(visit, page, result):
    tab = visit(page.html)
    search(tab, "lucja VELAZ")
    expect(tab.locator("#chosen")).to_contain_text(ACCENTED)
    row = result.centrist_rows[0]
    search(tab, result.graph.names[row])
    crossings = int(result.defection.crossing.times[row])
    expect(tab.locator("#card-lists h4").last).to_have_text(f"Crossings ({crossings})")
    expect(tab.locator(".rollcalls li").first).to_contain_text(MARKUP)
    shares = sf.agreement(chamber()).to_frame().iloc[row].drop(result.graph.nodes[row])
    expect(tab.locator(".shares li").first).to_contain_text(f"{shares.max():.1%}")
    tab.locator(".shares button").first.click()
    expect(tab.locator("#chosen")).to_contain_text(result.members["name"][shares.idxmax()])
    search(tab, "nobody at all")
    expect(tab.locator("#found")).to_have_text("0 members found")


def test_the_table_sorts_turns_and_selects_by_keyboard(visit, page, result):
    tab, by_votes = visit(page.html), sorted(result.members["votes_cast"])
    heading = tab.locator("#members thead th", has_text="Votes cast")
    cells = tab.locator(f"#members tbody td:nth-child({heading.evaluate('e => e.cellIndex') + 1})")
    for order, expected in (("descending", by_votes[::-1]), ("ascending", by_votes)):
        heading.locator("button").press("Enter")
        expect(heading).to_have_attribute("aria-sort", order)
        assert list(map(int, cells.all_inner_texts())) == expected[:15]
    tab.locator("#later-rows").press("Enter")
    assert list(map(int, cells.all_inner_texts())) == by_votes[15:]
    name = tab.locator("#members tbody button").first.text_content()
    tab.locator("#members tbody button").first.press("Enter")
    expect(tab.locator("#chosen")).to_have_text(name)
    expect(tab.locator("#chosen")).to_be_focused()


def test_the_slider_follows_the_selected_member(visit):
    series = sf.series({2019: chamber(1), 2020: chamber(2), 2021: chamber(3)})
    tab, path = visit(sf.explore(series).html), series.follow(ACCENTED)["position"]
    search(tab, "velazquez")
    for period in (2020, 2019):
        tab.locator("#period").press("ArrowLeft")
        expect(tab.locator("#period-name")).to_have_text(str(period))
        expect(tab.locator("#card-head")).to_contain_text(f"{path[period]:.3f}")
    expect(tab.locator("#path-steps li")).to_contain_text([f"{place:.3f}" for place in path])


def with_first_member(votes, key):
    names = [ACCENTED, *votes.members[1:]]
    attributes = Attributes({**votes.attributes, "name": names})
    return replace(votes, members=(key, *votes.members[1:]), attributes=attributes)


def test_the_slider_follows_a_member_whose_id_changes(visit):
    ids = {2019: "old", 2020: "new"}
    series = sf.series({year: with_first_member(chamber(year), key) for year, key in ids.items()})
    tab = visit(sf.explore(series).html)
    tab.locator("#search").fill("velazquez")
    expect(tab.locator("#found")).to_have_text("1 member found")
    tab.locator("#search").press("Enter")
    tab.locator("#period").press("ArrowLeft")
    expect(tab.locator("#card-head")).to_contain_text(f"{series.results[2019].positions[0]:.3f}")
    expect(tab.locator("#path-steps li")).to_have_count(2)


@pytest.mark.parametrize(("overlap", "found"), [(0, [ACCENTED]), (1, ["(id a)", "(id b)"])])
def test_namesakes_are_one_person_only_if_they_never_voted_together(visit, overlap, found):
    votes = chamber()
    casts = votes.casts.copy()
    casts[:2, 60] = 1
    casts[0, 60 + overlap :] = casts[1, :60] = 0
    attributes = Attributes({"name": [ACCENTED, ACCENTED, *votes.members[2:]]})
    votes = replace(
        votes, casts=casts, members=("a", "b", *votes.members[2:]), attributes=attributes
    )
    tab = visit(sf.explore(votes).html)
    tab.locator("#search").fill("velazquez")
    expect(tab.locator("#suggestions li")).to_contain_text(found)
    expect(tab.locator("#suggestions li")).to_have_count(len(found))
    tab.locator("#search").press("Enter")
    expect(tab.locator("#card-head button")).to_have_count(1 - overlap)


def test_zoom_goes_to_the_selected_member_and_a_drag_selects_nobody(visit, page):
    tab, view = visit(page.html), "Bokeh.index.roots[0].model.x_range"
    search(tab, "velazquez")
    whole = tab.evaluate(f"{view}.end - {view}.start")
    for key in ("Tab", "Enter", "Enter"):
        tab.keyboard.press(key)
    assert tab.evaluate(f"{view}.end - {view}.start") == pytest.approx(whole / 4)
    dot, plot = dot_of(tab, 1), tab.locator("#plot")
    plot.hover(position=dot)
    expect(tab.locator("#tip")).to_contain_text(ACCENTED)
    start = tab.evaluate(f"{view}.start")
    moved = {"x": dot["x"] + (40 if start > 0 else -40), "y": dot["y"]}
    plot.drag_to(plot, source_position=dot, target_position=moved)
    assert abs(tab.evaluate(f"{view}.start")) != abs(start)
    expect(tab.locator("#chosen")).to_contain_text(ACCENTED)


def test_the_explorer_puts_the_camps_where_the_figure_does(visit):
    result = sf.polarization(CAMPS)
    drawn = visit(sf.explore(result).html).evaluate("async () => (await readData()).periods[0].x")
    assert drawn == pytest.approx(network_scene(result.graph, result.camps).points[:, 0], abs=1e-3)


def test_noise_is_shown_without_camps(visit):
    votes = sf.Votes.from_matrix(np.random.default_rng(0).choice([-1, 1], (20, 150)))
    tab = visit(sf.explore(votes).html)
    search(tab, "7")
    expect(tab.locator("#card-lists h4")).to_have_text(["Agrees most with", "Agrees least with"])
    expect(tab.locator(".figure figcaption")).to_have_text([re.compile("The network")])
    assert not any(
        word in tab.locator("#explorer").inner_text().lower()
        for word in ("camp", "position", "ideal")
    )


@pytest.mark.parametrize(
    ("study", "heading"),
    [
        (lambda: CAMPS, "Hostile ties"),
        (lambda: sf.DiGraph.from_adjacency(np.triu(random_matrix(9))), "Crossings received"),
        (lambda: sf.graph_series({1: np.zeros((2, 2)), 2: CAMPS}), "Path through"),
        (lambda: sf.cluster({1: CAMPS, 2: CAMPS}), "Lineage"),
        (lambda: sf.communities(CAMPS), "Community"),
    ],
)
def test_every_kind_of_study_can_be_explored(visit, study, heading):
    tab = visit(sf.explore(study()).html)
    search(tab, "1")
    expect(tab.locator("#card")).to_contain_text(heading)


def test_a_node_that_was_left_out_can_be_found(visit):
    graph = sf.Graph.from_edges([("a", "b", 1), ("b", "c", -1), ("far", "off", 1)])
    tab = visit(sf.explore(graph).html)
    expect(tab.locator("header")).to_contain_text("leave out 2 of the 5 nodes")
    search(tab, "far")
    expect(tab.locator("#card-head")).to_contain_text(graph.largest_component().dropped[0].reason)


def test_a_phone_scrolls_down_over_the_plot_and_never_sideways(visit, page):
    tab = visit(page.html, viewport={"width": 360, "height": 700}, has_touch=True)
    tab.locator("#plot").tap(position=dot_of(tab, 1))
    expect(tab.locator("#chosen")).to_contain_text(ACCENTED)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    expect(tab.locator("#plot .bk-events")).to_have_css("touch-action", "auto")


def test_without_scripts_the_findings_figures_and_first_rows_remain(visit, page, result):
    tab = visit(page.html, ready="h1", java_script_enabled=False)
    expect(tab.locator("header")).to_contain_text(result.headline[1:])
    expect(tab.locator(".figure img").first).to_be_visible()
    expect(tab.locator("#members tbody th")).to_have_text(list(result.graph.names[:15]))
    expect(tab.locator("#search")).to_be_hidden()


def test_it_works_in_a_notebooks_frame(visit, page):
    frame = visit(page._repr_html_(), ready="iframe").frame_locator("iframe")
    expect(frame.locator("#explorer")).to_have_attribute("aria-busy", "false", timeout=30_000)
    search(frame, "velazquez")
    expect(frame.locator("#chosen")).to_contain_text(ACCENTED)


def test_save_writes_the_page_with_bokehs_licence(page, tmp_path):
    text = page.save(tmp_path / "saved.html").read_text(encoding="utf-8")
    assert "Copyright (c) Anaconda, Inc., and Bokeh Contributors" in text
    assert MARKUP not in text


def test_the_methods_credit_the_data_and_their_command_repeats_the_run(
    visit, run, tmp_path, monkeypatch
):
    title = "-It's a $title"
    file = write_senate(tmp_path)
    first = run("analyze", file, "--title", title, "--flip", "--json", f"--out={tmp_path}/my out")
    tab = visit((tmp_path / "my out/report.html").read_text(encoding="utf-8"))
    expect(tab.locator("#methods")).to_contain_text("Voteview")
    program, *words = shlex.split(tab.locator("#command").inner_text())
    assert (program, title in words, str(tmp_path) in str(words)) == ("sygno-fast", True, False)
    monkeypatch.chdir(tmp_path)
    assert run(*words) == first
