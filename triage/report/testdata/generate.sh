#!/bin/sh
# Rewrites the reports of one Playwright version from ./suite.
# Usage: CHROMIUM=/usr/bin/chromium generate.sh NODE_MODULES
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp -r "$here/suite/." "$work"
cp -rL "$1" "$work/node_modules"
cd "$work"
playwright() { node node_modules/@playwright/test/cli.js "$@"; }
version=$(playwright --version | cut -d' ' -f2)
out=$here/$version
mkdir -p "$out"

export PLAYWRIGHT_JSON_OUTPUT_NAME=report.json PLAYWRIGHT_JUNIT_OUTPUT_NAME=junit.xml PLAYWRIGHT_HTML_OPEN=never
playwright test --reporter=list,json,junit,html,blob >list.log || true
playwright merge-reports --reporter=line blob-report >line.log
playwright merge-reports --reporter=dot blob-report >dot.log
playwright merge-reports --reporter=github blob-report >github.log
PLAYWRIGHT_JUNIT_OUTPUT_NAME=junit-retries.xml PLAYWRIGHT_JUNIT_INCLUDE_RETRIES=1 PLAYWRIGHT_JUNIT_INCLUDE_PROJECT_IN_TEST_NAME=1 \
  playwright merge-reports --reporter=junit blob-report >/dev/null

echo "require('not-installed');" >>tests/pay.spec.js
PLAYWRIGHT_JSON_OUTPUT_NAME=load-error.json PLAYWRIGHT_JUNIT_OUTPUT_NAME=load-error.xml \
  playwright test --reporter=list,json,junit >load-error.log 2>&1 || true

# Paths become those of a CI machine, and the HTML report loses its viewer, which is most of its size.
python3 - "$work" "$out" <<'PY'
import base64, glob, io, os, re, shutil, sys, zipfile
work, out = sys.argv[1:]
scrub = lambda data: data.replace(work.encode(), b"/ci/shop")
for name in glob.glob("*.log") + glob.glob("*.xml") + glob.glob("*.json"):
    open(f"{out}/{name}", "wb").write(scrub(open(name, "rb").read()))

page = open("playwright-report/index.html", "rb").read()
before, data, after = re.search(rb"(.{0,80}data:application/zip;base64,)([A-Za-z0-9+/=]{100,})(.*)", page).groups()
packed = io.BytesIO()
with zipfile.ZipFile(io.BytesIO(base64.b64decode(data))) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
    for name in old.namelist():
        new.writestr(name, scrub(old.read(name)))
shutil.rmtree(f"{out}/html", ignore_errors=True)
os.makedirs(f"{out}/html/data")
open(f"{out}/html/index.html", "wb").write(b"<!DOCTYPE html>\n" + before + base64.b64encode(packed.getvalue()) + after + b"\n")
for name in glob.glob("playwright-report/data/*"):
    open(f"{out}/html/data/{os.path.basename(name)}", "wb").write(scrub(open(name, "rb").read()))
PY
