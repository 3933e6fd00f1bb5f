"""PAGE and ALTO as other programs write them. A line is its text, left, top, right and bottom."""

from xml.sax.saxutils import escape, quoteattr

PAGE = "http://schema.primaresearch.org/PAGE/gts/pagecontent"


def coords(left, top, right, bottom):
    return f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'


def text_line(text, left, top, right, bottom, index=0, outlined=True):
    y = bottom - 0.3 * (bottom - top)
    return (
        f'<TextLine id="l{left}_{top}" custom="readingOrder {{index:{index};}}">'
        + coords(left, top, right, bottom) * outlined
        + f'<Baseline points="{left},{y:.0f} {right},{y:.0f}"/>'
        f"<TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv></TextLine>"
    )


def region(lines, name="r1", outlined=True):
    inner = "".join(text_line(*line, n, outlined) for n, line in enumerate(lines))
    whole = escape("\n".join(line[0] for line in lines))
    inner += f"<TextEquiv><Unicode>{whole}</Unicode></TextEquiv>"
    return f'<TextRegion id="{name}">{inner}</TextRegion>'


def table(cells):
    """Transkribus's own kind, from each cell's lines by its row and column."""
    inner = "".join(
        f'<TableCell row="{row}" col="{col}" rowSpan="1" colSpan="1" id="c{row}_{col}">'
        + "".join(text_line(*line, n) for n, line in enumerate(lines))
        + "<CornerPts>0 1 2 3</CornerPts></TableCell>"
        for (row, col), lines in cells.items()
    )
    return f'<TableRegion id="t1" custom="readingOrder {{index:0;}}">{inner}</TableRegion>'


def page_xml(body, image="p1.jpg", size=(1000, 350), edition="2013"):
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        f'<PcGts xmlns="{PAGE}/{edition}-07-15"><Metadata><Creator>Transkribus</Creator>'
        '<TranskribusMetadata docId="1" pageNr="1" status="GT"/></Metadata>'
        f'<Page imageFilename={quoteattr(image)} imageWidth="{size[0]}" imageHeight="{size[1]}">'
        f"{body}</Page></PcGts>"
    ).encode()


def alto_xml(lines, image="", size=(1000, 350), version=4, unit="pixel"):
    """Transkribus writes version 2, with no image name and a baseline of one number."""
    source = f"<sourceImageInformation><fileName>{image}</fileName></sourceImageInformation>"
    inner = "".join(
        f'<TextLine HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}" '
        + (
            f'BASELINE="{left} {bottom} {right} {bottom}">'
            if version == 4
            else f'BASELINE="{bottom}">'
        )
        + "<SP/>".join(f"<String CONTENT={quoteattr(word)}/>" for word in text.split())
        + "</TextLine>"
        for text, left, top, right, bottom in lines
    )
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v{version}#"><Description>'
        f"<MeasurementUnit>{unit}</MeasurementUnit>{source * bool(image)}</Description><Layout>"
        f'<Page ID="p" WIDTH="{size[0]}" HEIGHT="{size[1]}"><PrintSpace><TextBlock ID="b">{inner}'
        "</TextBlock></PrintSpace></Page></Layout></alto>"
    ).encode()
