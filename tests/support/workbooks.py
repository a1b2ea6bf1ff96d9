"""The smallest workbooks that calamine opens. Whole ones are in fixtures/workbooks."""

import io
import zipfile
from xml.sax.saxutils import escape


def zipped(parts):
    """Each part is text, or an iterable of pieces of text."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                for piece in [pieces] if isinstance(pieces, str) else pieces:
                    part.write(piece.encode())
    return file.getvalue()


def cell(text, place=""):
    at = f' r="{place}"' if place else ""
    return f'<c{at} t="inlineStr"><is><t>{escape(text)}</t></is></c>'


def sheet(rows, after=""):
    """Each row is a text with commas between its cells."""
    body = "".join(f"<row>{''.join(map(cell, row.split(',')))}</row>" for row in rows)
    return f"<worksheet><sheetData>{body}</sheetData>{after}</worksheet>"


def xlsx(**sheets):
    numbered = list(enumerate(sheets, 1))
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="r{}" Type="{}/{}" Target="{}"/>'
    links = "".join(link.format(n, schema, "worksheet", f"worksheets/{n}.xml") for n, _ in numbered)
    book_link = link.format(1, schema, "officeDocument", "xl/workbook.xml")
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{book_link}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"xl/worksheets/{n}.xml": sheets[name] for n, name in numbered},
        }
    )


def ods(rows):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="One">{rows}</table:table>',
        }
    )
