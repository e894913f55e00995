"""Input past each real limit is refused, under a cap on memory and processor time."""

import gzip
import resource
import tarfile
import zipfile
from pathlib import Path

import pytest

from ancut_tcga import limits
from support import command, own_files

pytestmark = pytest.mark.slow


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def refusal(*arguments):
    return command("run", *arguments, "--no-prefect", status=2, preexec_fn=capped).stderr


def as_expression(tmp_path, content):
    files = own_files(tmp_path, expression=content)
    return refusal(
        *("--expression", files["expression"], "--regulator", *files["regulators"]),
        *("--screen", "variance"),
    )


def test_download_size(site):
    site.faults = [lambda r: r.reply(200, b"", {"Content-Length": limits.DOWNLOAD_BYTES + 1})]
    assert "download limit of 10 GB" in refusal("SKCM")


@pytest.mark.parametrize(
    ("count", "size"), [(1, limits.UNPACKED_BYTES), (limits.ARCHIVE_MEMBERS + 1, 0)]
)
def test_unpacked_size(site, count, size):
    member = tarfile.TarInfo("study/data.txt")
    member.size = size
    Path("big.tar.gz").write_bytes(gzip.compress(member.tobuf() * count))
    assert "30 GB unpacked, or of 10,000 files" in refusal("big.tar.gz")


def test_table_bytes(site, tmp_path):
    bomb = gzip.compress(b"1\t" * 5_000_000) * (limits.TABLE_BYTES // 10**7 + 1)
    assert "limit of 3 GB" in as_expression(tmp_path, bomb)


def test_table_cells(site, tmp_path):
    row = "\t".join(["1"] * 20_000) + "\n"
    assert "250,000,000 cells" in as_expression(tmp_path, row * 70 + "1\n" * 13_000)


def test_samples(site, tmp_path):
    header = "\t".join(f"TCGA-{i // 9999:02}-{i % 9999:04}-01" for i in range(limits.SAMPLES + 1))
    assert "20,000 samples" in as_expression(tmp_path, f"gene\t{header}\nTP53" + "\t1" * 20_001)


def test_workbook_bytes(site, tmp_path):
    with zipfile.ZipFile("big.xlsx", "w") as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", "x")
        workbook.filelist[0].file_size = limits.WORKBOOK_BYTES + 1
    assert "limit of 1 GB" in as_expression(tmp_path, Path("big.xlsx").read_bytes())


def test_genes_to_cluster():
    assert "60000" in refusal("SKCM", "--top-genes", limits.GENES_TO_CLUSTER + 1)
