"""The report, driven in headless Chromium with no network."""

import base64
import csv
import gzip
import json
import re
from functools import partial

import numpy as np
import pytest

import foldaudit
import foldaudit_dashboards
from foldaudit._base.errors import UserError
from foldaudit.lake.store import locked_lake
from foldaudit.study.loading import load_study
from foldaudit_dashboards import target_pages
from foldaudit_dashboards.figures import NOTEBOOK_ONLY, OVERVIEW, PER_TARGET
from foldaudit_dashboards.report import write_report
from foldaudit_dashboards.step import update_report
from foldaudit_dashboards.style import study_palette
from harness import command, job, small_protein
from report.pages import HOSTILE, LONG_NAMES, details, drawn, figure, saved

POCKET = "#target=sim_pocket_2"


def test_the_overview_opens_on_the_proteins_and_leaves_out_empty_figures(report, visit, demo):
    page = visit(report)
    assert "Simulated data" in page.locator(".simulated").first.inner_text()
    cell = page.locator("#proteins tr", has_text="sim_globin_A").locator("[data-label=sim-copycat]")
    query = (
        "select n_models from state_counts where target = 'sim_globin_A' and method = 'sim-copycat'"
    )
    widths = cell.locator(".bar span").evaluate_all("all => all.map(each => +each.style.flexGrow)")
    assert sorted(widths) == sorted(filter(None, demo.column(query)))
    assert page.locator("#proteins").bounding_box()["y"] < 300
    assert (
        "mirrors its training set"
        in page.locator("#leaderboard tr", has_text="copycat").inner_text()
    )
    assert drawn(page) == {each.name for each in OVERVIEW} - {
        "ground_states",
        "flexibility",
        "coverage",
    }
    assert not re.search(
        r"\b(model_states|target_explanations)\b", page.locator(".findings").inner_text()
    )

    figure(page, "false_positives").locator(".mark-symbol.role-mark path").first.dispatch_event(
        "click"
    )
    page.wait_for_selector("main.target[data-drawn]:visible")


def test_a_link_goes_by_name_and_says_when_it_is_unknown(report, visit):
    page = visit(report, "#target=Nobody")
    assert "Nobody" in page.locator("#unknown").inner_text()
    page.fill("#search", "POCKET_2")
    page.locator("#proteins tbody a:visible").click()
    page.wait_for_selector("main.target[data-drawn]:visible")
    assert page.url.endswith(POCKET) and page.title().startswith("sim_pocket_2")
    assert page.locator("#unknown").is_hidden()
    assert drawn(page) == {each.name for each in PER_TARGET} - {
        "recycles",
        "distances",
        "msa_support",
    }


def test_the_map_the_list_and_the_3d_view_are_linked(report, visit, demo):
    page = visit(report, POCKET)
    rows, state_map = page.locator("main:visible .list tbody tr"), figure(page, "state_map")
    ring = state_map.locator(".mark-symbol.role-mark").last.locator("path")
    view = partial(page.locator(".viewer canvas").evaluate, "canvas => canvas.toDataURL()")
    best = "select max(mean_plddt) from model_states where target = 'sim_pocket_2' and state != 'other'"
    assert f"pLDDT {demo.value(best):.1f}".removesuffix(".0") in details(page)["Confidence"]

    assert state_map.locator(".mark-line path").count() == 2  # the states' borders
    before = ring.get_attribute("transform"), view()
    rows.nth(7).click()
    assert details(page)["File"].endswith(rows.nth(7).locator("td").first.inner_text())
    assert ring.get_attribute("transform") != before[0] and view() != before[1]

    point = state_map.locator(".mark-symbol.role-mark").nth(1).locator("path").nth(20)
    point.dispatch_event("click")
    shown = details(page)
    query = "select method, state, path from model_states where model_id = ?"
    assert (shown["Method"], shown["State"], shown["File"]) in demo.rows(query, shown["Id"])
    assert ring.get_attribute("transform") == point.get_attribute("transform")
    assert (
        shown["File"].rpartition("/")[2]
        in page.locator("tr[aria-selected=true]:visible").inner_text()
    )

    n_points = state_map.locator(".mark-symbol.role-mark path").count()
    page.get_by_label("Method", exact=True).locator("visible=true").select_option("sim-copycat")
    page.locator("main:visible .list").get_by_role("button", name="pLDDT").click()
    cells = [row.locator("td").all_inner_texts() for row in rows.all()]
    assert {each[1] for each in cells} == {"sim-copycat"}
    assert [float(each[4]) for each in cells] == sorted(float(each[4]) for each in cells)
    assert state_map.locator(".mark-symbol.role-mark path").count() < n_points

    for label in ("Fit on the region", "By pLDDT"):
        picture = view()
        page.get_by_role("button", name=label).click()
        assert view() != picture
    name, content = saved(page, page.get_by_role("button", name="Save picture"))
    assert name.startswith("simulated_structure_sim_pocket_2") and content.startswith(b"\x89PNG")


def test_a_figure_saves_its_data_its_query_and_a_picture_that_says_what_it_is(report, visit, demo):
    page = visit(report, POCKET)
    state_map = figure(page, "state_map")
    state_map.get_by_role("button", name="Ligand").click()
    name, svg = saved(page, state_map.get_by_text("Save SVG"))
    assert name == "simulated_state_map_sim_pocket_2_Ligand.svg"
    assert "sim_pocket_2 · Ligand" in svg.decode() and b"Simulated data" in svg
    assert saved(page, state_map.get_by_text("Save PNG"))[1].startswith(b"\x89PNG")

    volumes = figure(page, "pocket_volumes")
    volumes.get_by_text("Show SQL").click()
    pasted = command("sql", demo.folder, volumes.locator("pre").inner_text(), "--format", "csv")
    tables = (pasted.stdout, saved(page, volumes.get_by_text("Save CSV"))[1].decode())
    from_sql, from_page = (list(csv.DictReader(each.splitlines())) for each in tables)
    assert len(from_page) == len(from_sql) > 0 and from_page[0].keys() == from_sql[0].keys()


def test_in_print_a_miss_is_told_in_words_and_notes_and_legends_stay(report, visit):
    page = visit(report)
    page.emulate_media(media="print")
    assert "✗ misses" in page.locator("#proteins .missed").first.inner_text()
    assert (
        page.locator(".bar span").first.evaluate("e => getComputedStyle(e).printColorAdjust")
        == "exact"
    )
    assert figure(page, "budget").locator("figcaption").is_visible()
    assert figure(page, "budget").locator(".role-legend").first.is_visible()
    assert figure(page, "budget").get_by_text("Save CSV").is_hidden()


def test_on_a_phone_nothing_is_cut_off_or_scrolls_inside(hostile_report, visit):
    page = visit(hostile_report, width=380)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    scrolling = "all => all.filter(e => /auto|scroll/.test(getComputedStyle(e).overflow)).length"
    assert page.locator("main:visible *").evaluate_all(scrolling) == 0
    figure(page, "landscape").get_by_role("button", name="Method").click()
    labels = figure(page, "landscape").locator(".role-legend-label text")
    labels.filter(has_text="colabfold").first.wait_for()
    assert set(LONG_NAMES) <= set(labels.all_text_contents())
    ends = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("main:visible .role-legend-label text").evaluate_all(ends)) <= 380


def test_one_protein_opens_on_its_page_and_its_names_stay_text(hostile_report, visit):
    page = visit(hostile_report)
    assert page.locator("h1:visible").inner_text() == HOSTILE
    assert {"recycles", "distances", "msa_support"} <= drawn(page)
    years = figure(page, "pdb_growth").locator(".role-axis-label text").all_text_contents()
    years = [int(each) for each in years if len(each) == 4]
    assert years[0] == 2004 and years == sorted(set(years))
    figure(page, "state_map").locator(".mark-symbol.role-mark path").first.dispatch_event(
        "pointermove"
    )
    keys = page.locator("#vg-tooltip-element .key")
    assert "Method" in keys.all_inner_texts() and not any(
        "_" in key for key in keys.all_inner_texts()
    )

    page.get_by_role("link", name="Left out").click()
    page.wait_for_selector("#left-out[data-drawn]")
    listed = [
        row.locator("td").all_inner_texts()[:2] for row in page.locator("#left-out tbody tr").all()
    ]
    assert listed == [
        ["rejected", "runs/native/empty.pdb"],
        ["unscored", "runs/native/short.pdb"],
        ["skipped", "runs/native/another.pdb"],
    ]
    page.get_by_role("link", name="Overview").click()
    page.wait_for_selector("#overview[data-drawn]")
    assert not drawn(page)  # rates of one protein say nothing
    assert page.locator("img").count() == 0 and page.evaluate("window.sprung") is None


def test_no_chain_is_shown_as_its_mirror_image(report):
    pages = re.findall(r'data-version="\w+" data-packed="([^"]+)"', report.read_text())
    turns = [
        fit[:3]
        for packed in pages
        for chain in json.loads(gzip.decompress(base64.b64decode(packed)))["molecules"][
            "chains"
        ].values()
        for fit in chain["fits"].values()
    ]
    assert len(turns) > 100 and np.linalg.det(turns) == pytest.approx(1, abs=1e-3)


def test_a_method_has_one_colour_in_every_chart(demo):
    def colours(name, **keys):
        spec = foldaudit_dashboards.chart(warehouse, name, **keys).to_dict()
        scale = spec.get("layer", [spec])[0]["encoding"]["color"]["scale"]
        return set(zip(scale["domain"], scale["range"], strict=True))

    with foldaudit.connect(demo.folder) as warehouse:
        some = colours("budget", variant="sim-copycat, sim-explorer")
        assert len(some) == 2 and some < colours("recall_by_identity")


def test_a_small_budget_keeps_the_models_that_stand_for_something(hostile, monkeypatch, tmp_path):
    monkeypatch.setattr("foldaudit_dashboards.molecules.MOST_CHAINS", 1)
    text = write_report(hostile.folder, tmp_path / "report.html").read_text()
    packed = re.findall(r'data-packed="([^"]+)"', text)[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    chains = data["datasets"][data["chains"]]
    ids = dict(zip(map(str, chains["place"]), chains["model_id"], strict=True))
    embedded = {ids[place] for place in data["molecules"]["chains"]}
    wanted = """
        select arg_min(model_id, (-mean_plddt, model_id)) from model_states where state != 'other' group by state
        union select arg_max(model_id, tm_region) from model_scores semi join (from model_states where state is not null) using (model_id) group by reference_state
    """
    assert set(hostile.column(wanted)) <= embedded and len(embedded) < 30


def test_a_benchmarks_target_is_named_after_its_protein(project):
    project.edit('kind = "fold"', 'kind = "fold"\nprotein = "Giant globin"')
    job(project / "runs")
    text = write_report(project.run().folder).read_text()
    assert re.search(r'data-words="[^"]*Giant globin', text)
    project.write("benchmarks = ['fold-switch-92']\n" + project.text)
    assert load_study(project.folder).targets["6c6s_D-2oug_C"].protein == "RfaH"


# `coverage` needs a benchmark's folder, and is tested with those.
@pytest.mark.parametrize(
    "shown",
    [each for each in OVERVIEW + NOTEBOOK_ONLY + PER_TARGET if each.name != "coverage"],
    ids=lambda each: each.name,
)
def test_every_chart_is_valid_vega_lite_and_works_in_a_notebook(demo, hostile, shown):
    is_extra = shown.name in (
        "ground_states",
        "flexibility",
        "recycles",
        "distances",
        "msa_support",
    )
    target = (HOSTILE if is_extra else "sim_pocket_2") if shown in PER_TARGET else None
    with foldaudit.connect((hostile if is_extra else demo).folder) as connection:
        assert foldaudit_dashboards.chart(connection, shown.name, target).to_dict()["datasets"]
        for chart in shown.draw(shown.rows(connection, target), study_palette(connection)).values():
            chart.to_dict(validate=True)


def test_a_mistyped_figure_is_a_message(demo):
    with (
        foldaudit.connect(demo.folder) as connection,
        pytest.raises(UserError, match="Did you mean 'success'"),
    ):
        foldaudit_dashboards.chart(connection, "succes")


def test_the_report_is_written_again_only_after_a_change(project):
    job(project / "runs")
    written = []
    for seed in (0, None, 1):
        if seed:
            job(project / "runs/more", seed=seed)
        with locked_lake(project.run().lake) as lake:
            written.append(update_report(lake)[1])
    assert written == [True, False, True]


def test_only_a_changed_page_is_drawn_again_and_the_result_is_the_same(project, monkeypatch):
    project.write(small_protein("B").write_references(project.folder) + project.text)
    job(project / "runs/a")
    job(project / "runs/b", protein=small_protein("B"))
    with locked_lake(project.run().lake) as lake:
        update_report(lake)
    job(project / "runs/later", seed=1, protein=small_protein("B"))
    targets, draw = [], target_pages._draw
    monkeypatch.setattr(
        target_pages,
        "_draw",
        lambda about, *rest: targets.append(about["target"]) or draw(about, *rest),
    )
    with locked_lake(project.run().lake) as lake:
        file, _ = update_report(lake)
    assert targets == ["sim_B"]
    assert file.read_text() == write_report(project.folder, project / "whole.html").read_text()
