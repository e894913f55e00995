"""What someone with only a browser does, on one shared `serve`."""

import gzip
import json
import re
import socket
import socketserver
import threading
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from dashboard import Dashboard, distant_cron
from playwright.sync_api import expect
from processes import PATIENCE, Pauses, is_alive

from ancut_tcga.sources import demo
from support import QUICK, QUICK_FLAGS, Site, command, small_archive

pytestmark = pytest.mark.slow
ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1:)")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    files = {
        "/go/ontology/go-basic.obo": gzip.decompress((demo.DATA / "go-basic.obo.gz").read_bytes()),
        "/go/annotations/gaf/HUMAN-uniprot.gaf.gz": (demo.DATA / "annotations.gaf.gz").read_bytes(),
        "/hgnc/hgnc_complete_set.txt": gzip.decompress(demo.GENE_NAMES.read_bytes()),
    }
    for seed, study in enumerate(["skcm_tcga", "uvm_tcga", "acc_tcga"]):
        files[f"/datahub/{study}.tar.gz"] = small_archive(study, seed)
    site, folder = Site(files), tmp_path_factory.mktemp("served")
    pause_at = Pauses(tmp_path_factory.mktemp("pause"))
    with pytest.MonkeyPatch.context() as patch:
        site.point_at(patch)
        patch.setenv("PREFECT_HOME", str(folder / "prefect"))
        patch.setenv("ANCUT_TCGA_CACHE", str(folder / "cache"))
        patch.setenv("PYTHONPATH", str(pause_at.folder))
        arguments = ["SKCM", "ACC", "--cron", distant_cron(), *QUICK_FLAGS]
        dashboard = Dashboard(arguments, folder / "output", cwd=folder)
        yield SimpleNamespace(dashboard=dashboard, site=site, folder=folder, pause_at=pause_at)
    dashboard.kill_group()
    site.stop()


@pytest.fixture
def dashboard(shared):
    return shared.dashboard


@pytest.fixture
def forwarded(dashboard):
    """The dashboard's address through another port, as an SSH tunnel gives it."""

    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", dashboard.http.base_url.port)) as server:
                threading.Thread(target=copy, args=(self.request, server), daemon=True).start()
                copy(server, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as tunnel:
        tunnel.daemon_threads = True
        threading.Thread(target=tunnel.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{tunnel.server_address[1]}"
        tunnel.shutdown()


def type_name(page, name):
    """Once the form has settled: on a busy machine, a name that is typed at once gets lost."""
    field = page.get_by_label("Run Name")
    page.get_by_label("Cohort (Optional)").click()
    expect(field).not_to_be_empty(timeout=PATIENCE * 1000)
    field.fill(name)


def test_from_the_form_to_the_report_by_clicking(dashboard, forwarded, page, shared):
    page.set_default_timeout(PATIENCE * 1000)
    page.route(ELSEWHERE, lambda route: route.abort())
    page.goto(forwarded)
    page.get_by_role("link", name="Deployments", exact=True).click()
    page.get_by_role("link", name="analysis", exact=True).click()
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_text("Custom run").click()
    type_name(page, "for the paper")
    page.get_by_label("Cohort (Optional)").fill("UVM")
    page.get_by_label("Select K", exact=True).click()
    page.get_by_role("option", name="3", exact=True).click()
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("link", name="for the paper").first.click()
    (run,) = dashboard.find("flow_runs", flow_runs={"name": {"any_": ["for the paper"]}})
    run = dashboard.finished(run)
    assert (run["state_name"], run["name"]) == ("Completed", "for the paper")
    page.get_by_role("tab", name="Artifacts").click()
    page.get_by_text("ancut-uvm-summary").click()
    page.locator("img[alt=similarity]").wait_for()

    (folder,) = (shared.folder / "results/UVM").iterdir()
    assert json.loads((folder / "manifest.json").read_text())["model"]["k"] == 3
    with page.expect_download() as download:
        page.get_by_role("link", name="clusters.tsv", exact=True).click()
    assert download.value.path().read_bytes() == (folder / "clusters.tsv").read_bytes()

    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.get_by_role("link", name="Open the report").click()
    page.wait_for_url(f"{forwarded}/results/UVM/{folder.name}/report.html")
    assert "UVM" in page.locator("h1").inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download TSV").first.click()
    assert b"\t" in download.value.path().read_bytes()
    page.locator("[data-take=copy]:visible").first.click()
    page.get_by_role("button", name=re.compile(r"^Copied \d+")).wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF", exact=True).first.click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    report = page.url
    page.get_by_role("link", name="PNG", exact=True).first.click()
    page.wait_for_url("**/*.png")
    assert page.evaluate("document.images[0].naturalWidth") > 0
    assert errors == []

    exported = dashboard.run("export", result=f"{report}#tables")
    assert (exported["name"], exported["state_name"]) == ("export of UVM", "Completed")
    (workbook,) = (shared.folder / "results/uvm-exports").iterdir()
    artifact = dashboard.artifacts(exported)["ancut-export"]["data"]
    assert dashboard.follow(artifact, f"Download {workbook.name}").content == workbook.read_bytes()


def test_a_copy_of_a_programs_run_takes_what_is_typed_and_keeps_the_rest(dashboard, page, shared):
    original = dashboard.run("analysis", settings=QUICK | {"cohort": "UMM", "seed": 3, "max_k": 7})
    page.set_default_timeout(PATIENCE * 1000)
    page.route(ELSEWHERE, lambda route: route.abort())
    page.goto(f"{dashboard.address}/runs/flow-run/{original['id']}")
    page.get_by_role("button", name="Open menu").first.click()
    page.get_by_role("menuitem", name="Copy to new run").click()
    type_name(page, "the copy")
    page.get_by_label("Cohort (Optional)").fill("UVM")
    page.get_by_label("Seed (Optional)").fill("9")
    page.get_by_label("Out (Optional)").fill("copied")
    page.get_by_role("button", name="Submit").click()
    named = {"name": {"any_": ["the copy"]}}
    (run,) = dashboard.until(lambda: dashboard.find("flow_runs", flow_runs=named))
    assert dashboard.finished(run)["state_name"] == "Completed"
    used = json.loads((shared.folder / "copied/manifest.json").read_text())["settings"]
    assert (used["seed"], used["max_k"]) == (9, 7)


def test_a_served_page_cannot_call_the_api(dashboard, page, shared):
    """This page has no policy of its own, as the reports do."""
    (shared.folder / "results").mkdir(exist_ok=True)
    (shared.folder / "results/mine.html").write_text("<script>document.title = 'ran'</script>")
    page.goto(f"{dashboard.address}/results/mine.html")
    assert page.title() == "ran"
    call = "fetch('/api/deployments/filter', {method: 'POST'}).then(x => x.status, () => 'refused')"
    assert page.evaluate(call) == "refused"
    assert page.evaluate("try { localStorage.length } catch { 'refused' }") == "refused"
    page.goto(f"{dashboard.address}/api/health")
    assert page.evaluate(call) == 200


def test_the_guard_covers_the_api_and_the_results(dashboard):
    assert dashboard.http.get("/results/").is_success
    for headers in (
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Host": "example.test"},
    ):
        assert dashboard.try_to_submit("analysis", headers).status_code == 403
        assert dashboard.http.get("/results/", headers=headers).status_code == 403
    assert dashboard.http.get("/api/admin/settings").json()["server"]["analytics_enabled"] is False


@pytest.mark.parametrize(
    ("deployment", "settings", "field"),
    [
        ("analysis", {"cohort": "SKCM", "k": 500}, "settings.k"),
        ("analysis", {"cohort": "SKCM", "method": {"alpha": "2"}}, "settings.method.alpha"),
        ("analysis", {"cohort": "SKCM", "subsamples": -1}, "settings.subsamples"),
        ("analysis", {"cohort": "SKCM", "expression": "rna.tsv"}, "settings.cohort"),
        ("own-files", {"cohort": "SKCM", "expression": "rna.tsv"}, "settings.cohort"),
        ("own-files", {"expression": ""}, "settings.expression"),
        ("own-files", {"k": 3}, "expression"),
        ("batch", {"cohort": "SKCM"}, "settings.cohort"),
    ],
)
def test_what_cannot_be_used_is_refused_before_it_is_queued(dashboard, deployment, settings, field):
    answer = dashboard.try_to_submit(deployment, settings=settings)
    assert answer.status_code == 409
    assert f"'{field}'" in answer.text


def test_each_form_offers_only_what_it_uses(dashboard):
    def offered(name):
        schema = dashboard.deployments()[name]["parameter_openapi_schema"]
        return {"cohort", "expression"} & set(schema["properties"]["settings"]["properties"])

    assert [*map(offered, ["analysis", "own-files", "batch"])] == [
        {"cohort"},
        {"expression"},
        set(),
    ]


def test_a_wrong_cohort_gets_one_line_in_the_forms_words(dashboard):
    run = dashboard.run("analysis", settings={"cohort": "SKMC"})
    message, log = run["state"]["message"], dashboard.log_of(run)
    assert (run["name"], run["state_name"]) == ("SKMC", "Failed")
    assert "Did you mean SKCM?" in message
    assert not re.search(r"\n|--|`", message)
    _beginning, ending = log.splitlines()
    assert message in ending


def test_serve_outlives_a_run_that_is_malformed_or_killed(dashboard, shared):
    path = f"/api/deployments/{dashboard.deployments()['batch']['id']}/create_flow_run"
    unchecked = {"parameters": {"cohorts": 5}, "enforce_parameter_schema": False}
    run = dashboard.http.post(path, json=unchecked).raise_for_status().json()
    assert dashboard.finished(run)["state_name"] == "Failed"

    paused = shared.pause_at(r"killed.*\.partial/figures/")
    run = dashboard.submit("analysis", options={"out": str(shared.folder / "killed")})
    paused(dashboard).kill()
    state = dashboard.finished(run)["state"]
    assert state["name"] == "Crashed"
    assert state["message"].startswith("Its process was killed.")


def test_a_cohorts_artifacts_always_belong_together(dashboard, shared):
    def latest():
        found = {x["key"]: x for x in dashboard.find("artifacts/latest")}
        summary, genes = found["ancut-acc-summary"], found["ancut-acc-clusters"]
        assert summary["flow_run_id"] == genes["flow_run_id"]
        assert summary["flow_run_id"] == found["ancut-acc-enrichment"]["flow_run_id"]
        assert "data:image/png" in summary["data"]
        report = dashboard.follow(summary["data"], "Open the report").url
        return len({row["cluster"] for row in json.loads(genes["data"])}), report

    assert dashboard.run("check-ACC")["state_name"] == "Completed"
    scheduled = latest()
    unchanged = dashboard.run("check-ACC")
    assert (unchanged["state_name"], latest()) == ("Unchanged", scheduled)
    note = dashboard.artifacts(unchanged)[None]["data"]
    assert dashboard.follow(note, "Open the report").url == scheduled[1]

    dashboard.run("analysis", settings=QUICK | {"cohort": "ACC", "k": 2})
    assert (latest()[0], scheduled[0]) == (2, 4)
    shared.site.faults += [lambda request: request.reply(500)] * 2
    down = dashboard.run("check-ACC")
    assert (down["state_name"], down["state_type"], latest()) == ("SiteDown", "FAILED", scheduled)


def test_each_batch_from_the_form_has_its_own_result_and_shows_its_stages(dashboard):
    indexes = []
    for k in (4, 3):
        run = dashboard.run("batch", cohorts=["SKCM"], settings=QUICK | {"k": k})
        assert (run["name"], run["state_name"]) == ("batch of SKCM", "Completed")
        indexes.append(dashboard.artifacts(run)["ancut-batch"]["data"])
    assert "Analyse SKCM: Write the result: done" in dashboard.log_of(run)
    for k, markdown in zip((4, 3), indexes, strict=True):
        assert "SKCM/report.html" in dashboard.follow(markdown, "Open the index").text
        assert dashboard.follow(markdown, "preservation.tsv").text.count("\n") == 1 + k
        assert dashboard.follow(markdown, "SKCM").text.endswith("</html>")


def test_a_cancelled_batch_stops_and_writes_nothing(dashboard, shared):
    paused = shared.pause_at(r"cancelled/.*\.partial/figures/")
    options = {"out": "results/cancelled", "memory": 3}
    run = dashboard.submit("batch", cohorts=["SKCM", "UVM"], options=options)
    worker = paused(dashboard)
    its_flow = worker.parent()
    cancelling = {"state": {"type": "CANCELLING"}}
    dashboard.http.post(f"/api/flow_runs/{run['id']}/set_state", json=cancelling)
    assert dashboard.finished(run)["state_name"] == "Cancelled"
    dashboard.until(lambda: not is_alive(worker) and not is_alive(its_flow))
    assert list((shared.folder / "results/cancelled").iterdir()) == []
    dashboard.until(lambda: "RUNNING" not in dashboard.tasks(run).values())
    assert "The run was cancelled." in dashboard.log_of(run)


def test_a_plain_run_reports_to_serve_and_can_be_scored_there(dashboard, shared):
    command("run", "demo", *QUICK_FLAGS, "--out", shared.folder / "results/by hand")
    (run,) = dashboard.find("flow_runs", flow_runs={"name": {"any_": ["demo"]}})
    tasks = dashboard.tasks(run)
    assert set(tasks.values()) == {"COMPLETED"}
    assert {"Download the sources", "Write the result", "Publish the findings"} < set(tasks)
    assert "Write the result: done" in dashboard.log_of(run)
    dashboard.follow(dashboard.artifacts(run)["ancut-demo-summary"]["data"], "Open the report")
    assert not Path("results").exists()

    stderr = command("run", "UMV", status=2).stderr
    (failed,) = dashboard.find("flow_runs", flow_runs={"name": {"any_": ["UMV"]}})
    assert stderr == f"Error: {failed['state']['message']}\n"

    scored = dashboard.run("score", result="results/by hand", patients={"cohort": "UVM"})
    assert (scored["name"], scored["state_name"]) == ("score demo in UVM", "Completed")
    dashboard.follow(dashboard.artifacts(scored)["ancut-score"]["data"], "Open the report")

    address = f"{dashboard.address}/results/by%20hand/"
    compared = dashboard.run("compare", a="results/by hand", b=address)
    assert (compared["name"], compared["state_name"]) == ("compare demo with demo", "Completed")
    dashboard.follow(dashboard.artifacts(compared)["ancut-compare"]["data"], "matches.tsv")
