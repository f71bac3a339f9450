"""What makes a report hard to read, as a real browser lays it out."""

from playwright.sync_api import expect

from browsing import overflow

WIDTHS = (320, 390, 1280)

_FAULTS = r"""() => {
    const faults = [], pieces = [];
    const boxesOf = (node, start, end) => {
        const range = new Range();
        range.setStart(node, start);
        range.setEnd(node, end);
        return [...range.getClientRects()].filter(box => box.width);
    };
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; node = walker.nextNode();) {
        const cell = node.parentElement.closest("th, td, svg text, .number");
        if (!cell) continue;
        for (const {0: word, index} of node.data.matchAll(/\S+/g)) {
            const boxes = boxesOf(node, index, index + word.length);
            if (boxes.length > 1 && /^([\d,.%+-]+|\w{1,12})$/.test(word)) faults.push(`${word} is broken`);
            const frame = (cell.closest("svg") ?? cell).getBoundingClientRect();
            if (boxes.some(box => box.left < frame.left - 1 || box.right > frame.right + 1))
                faults.push(`${word} sticks out`);
            pieces.push(...boxes.map(box => ({cell, word, box})));
        }
    }
    const GAP = 6;  // a little more than a space, so that two columns do not read as one
    pieces.sort((a, b) => a.box.top - b.box.top);
    pieces.forEach((a, index) => {
        for (let next = index + 1, b; (b = pieces[next]) && b.box.top < a.box.bottom - 1; next++)
            if (a.cell !== b.cell && a.box.left < b.box.right + GAP && b.box.left < a.box.right + GAP)
                faults.push(`${a.word} touches ${b.word}`);
    });
    return faults;
}"""


def faults(page):
    """Return a line for each broken number or short word, for text that touches, and for sideways scroll."""
    return page.evaluate(_FAULTS) + ["the page scrolls sideways"] * bool(overflow(page))


def follow_contents(page):
    """Check that the contents lead to every section, and return their titles."""
    links = page.locator("nav a")
    titles = links.all_inner_texts()
    assert titles == page.locator("body > h2").all_inner_texts()
    for link, title in zip(links.all(), titles, strict=True):
        link.click()
        expect(page.locator(":target")).to_have_text(title)
        expect(page.locator(":target")).to_be_in_viewport()
    return titles
