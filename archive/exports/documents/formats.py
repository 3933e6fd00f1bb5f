from django.utils.translation import gettext_lazy as _

from archive.exports.documents.gedcom.files import write_gedcom551, write_gedzip
from archive.exports.documents.iiif_site import write_iiif
from archive.exports.documents.page_files import beside_their_images, write_training_set
from archive.exports.documents.pdf import write_pdf
from archive.exports.export import Format
from recognition.formats.alto_xml import alto_xml
from recognition.formats.page_xml import page_xml

ZIP = "application/zip"

DOCUMENTS = [
    Format(
        name="gedcom551",
        label=_("GEDCOM 5.5.1"),
        help=_("People, families and citations, for nearly any family tree program."),
        extension="ged",
        content_type="text/vnd.familysearch.gedcom; charset=utf-8",
        write=write_gedcom551,
    ),
    Format(
        name="gedcom7",
        label=_("GEDCOM 7, with the scans"),
        help=_("People, families and citations, each with its part of the page, as a GEDZIP."),
        extension="gdz",
        content_type="application/vnd.familysearch.gedcom+zip",
        write=write_gedzip,
    ),
    Format(
        name="pdf",
        label=_("Searchable PDF"),
        help=_("The scans, with the corrected text hidden over the writing."),
        extension="pdf",
        content_type="application/pdf",
        write=write_pdf,
    ),
    Format(
        name="page",
        label=_("PAGE XML"),
        help=_("Each page’s image and corrected text, for Transkribus or eScriptorium."),
        extension="zip",
        content_type=ZIP,
        write=beside_their_images(page_xml),
    ),
    Format(
        name="alto",
        label=_("ALTO"),
        help=_("Each page’s image and corrected text, for a digital library."),
        extension="zip",
        content_type=ZIP,
        write=beside_their_images(alto_xml),
    ),
    Format(
        name="iiif",
        label=_("IIIF"),
        help=_("A manifest for each batch, with its images and annotations, for any web server."),
        extension="zip",
        content_type=ZIP,
        write=write_iiif,
    ),
    Format(
        name="training",
        label=_("Training set"),
        help=_("The lines and fields that people settled, for teaching a handwriting model."),
        extension="zip",
        content_type=ZIP,
        write=write_training_set,
    ),
]
