"""A link, a reload and Back restore the view."""

from page_support import PageTest


class Address(PageTest):
    def setUp(self):
        super().setUp()
        self.wavemeter("sample", "tuned", "--tuned")
        self.show("-p", "sample", "-p", "tuned")

    def view(self):
        return self.page.each("select, input", "e.value"), self.page.text("main")

    def go_back_to(self, fragment):
        self.page.go_back()
        self.page.wait_until(f'location.hash === "{fragment}" && document.querySelector("#metrics")')
        # The page hears of it in a task of its own.
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def fragment(self):
        return self.page.evaluate("location.hash")

    def assert_restored(self):
        view, fragment = self.view(), self.fragment()
        self.page.load("Page.reload")
        self.assertEqual(self.view(), view)
        self.visit(fragment[1:])
        self.assertEqual(self.view(), view)

    def test_a_link_and_a_reload_restore_the_view(self):
        first = self.view()
        self.page.click("#kernels .sort", "Gain")
        self.page.click("#changes button", "Show 200 more")
        self.page.click("summary", "17. L2 Cache")
        self.page.click('[data-table="17.1"] .term', "Hit Rate")
        self.assertNotEqual(self.view(), first)
        self.assert_restored()
        for picker, value in (("#run", 0), ("#picker", 2), ("#base", 1), ("#base-picker", 4)):
            self.page.choose(picker, value)
        self.page.type_into("#search", "l2 & read")
        self.assertEqual(self.view()[0], ["0", "2", "1", "4", "l2 & read"])
        self.assert_restored()

    def test_back_from_another_page_shows_the_kernel_that_the_picker_has(self):
        self.page.choose("#picker", 3)
        view, fragment = self.view(), self.fragment()
        self.page.load("Page.navigate", url=self.write("other.html", "<title>other</title>").as_uri())
        self.go_back_to(fragment)
        self.assertEqual(self.view(), view)
        self.assertRegex(self.page.text("#subject h2"), "^#3 spmv")

    def test_back_undoes_each_pick_but_not_each_letter(self):
        views = [(self.fragment(), self.view())]
        self.page.click("#kernels a", "spmv_csr")
        for words in ("h", "hit"):
            self.page.type_into("#search", words)
        views.append((self.fragment(), self.view()))
        self.page.choose("#run", 0)
        self.assertRegex(self.page.text("#subject h2"), "^#4 spmv")
        for fragment, view in reversed(views):
            self.go_back_to(fragment)
            self.assertEqual(self.view(), view)

    def test_an_address_for_another_page_is_said_to_be(self):
        self.visit("run=7&kernel=99&base_kernel=x&sort.kernels=constructor&rows.kernels=no&open=%")
        self.assertIn(
            "run=7 and kernel=99 and base_kernel=x, which this page does not hold", self.page.text("#warnings")
        )
        self.assertEqual(len(self.rows("kernels")), 6)
