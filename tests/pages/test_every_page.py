import re

from axe_playwright_python.sync_playwright import Axe

from tests.pages import scenes

MARKUP = "<img src=x><script>x()</script>![x](//a.invalid/x)[x](javascript:x())\"'{{7*7}}"
# Those whose result a theme or a width can change.
VISUAL_RULES = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


def serious_faults(page, **options):
    options |= {"resultTypes": ["violations"], "preload": False}
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        (page.url, fault["id"], node["target"], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def test_every_page_is_accessible_in_both_themes_and_fits_a_phone(server, team, model, browse):
    paths = scenes.fill(team, model)
    visits = [(team.admin, paths), (server.root, ["/admin/orgs"]), (None, ["/login", "/nowhere"])]
    faults = []

    def check(page):
        page.set_viewport_size({"width": 1280, "height": 800})
        page.emulate_media(color_scheme="light")
        page.wait_for_selector("html:not(.dark)")
        faults.extend(serious_faults(page))
        page.set_viewport_size({"width": 375, "height": 700})
        page.emulate_media(color_scheme="dark")
        page.wait_for_selector("html.dark")
        faults.extend(serious_faults(page, runOnly=VISUAL_RULES))
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, page.url

    for member, own in visits:
        page = browse(member)
        for path in own:
            page.goto(path)
            page.locator(".fold, .finding").evaluate_all("all => all.forEach(d => d.open = true)")
            check(page)
            if path in ("/proposals", "/debates", "/councils"):
                page.locator("[data-opens]").first.click()
                check(page)
    assert faults == []


def test_markup_stays_text_on_every_page(team, model):
    for path in scenes.fill(team, model, MARKUP):
        response = team.admin.get(path)
        assert response.status_code == 200, path
        unsafe = r"<img src=\"?(x|//)|<script>|href=\"javascript|\sstyle=|\son\w+=\"|\"'\{\{"
        assert not re.search(unsafe, response.text), path
    assert "&lt;img src=x&gt;" in team.admin.get("/").text


def test_the_theme_switch_outlasts_the_page(org, browse):
    page = browse(org.admin, color_scheme="light")
    page.get_by_role("button", name="light and dark").click()
    page.goto("/debates")
    assert page.locator("html").get_attribute("class") == "dark"


def test_scripts_and_styles_are_small_and_kept(org):
    urls = re.findall(r'"(/assets/\w+\.(?:css|js))"', org.admin.get("/").text)
    responses = [org.admin.get(url) for url in urls]
    assert len(responses) == 2
    assert sum(response.num_bytes_downloaded for response in responses) < 150_000
    assert all("immutable" in response.headers["cache-control"] for response in responses)
