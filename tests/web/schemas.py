"""Checks against the official schemas, which `.ci/schemas` fetches."""

import copy
import importlib
import json
import os
import sys
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from lxml import etree

FOLDER = os.environ.get("KINSCRIBE_TEST_SCHEMAS")
PAGE, ALTO, IIIF = "pagecontent.xsd", "alto-4-4.xsd", "iiif_3_0.json"


class _Offline(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(Path(FOLDER, Path(url).name)), context)


def _need_folder():
    if not FOLDER:
        pytest.skip("run `.ci/schemas FOLDER`, and set KINSCRIBE_TEST_SCHEMAS to the folder")


@cache
def _iiif_models():
    _need_folder()
    sys.path.append(FOLDER)
    return importlib.import_module("iiif_prezi3")


@cache
def xml_schema(name):
    _need_folder()
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_Offline())
    return etree.XMLSchema(etree.parse(Path(FOLDER, name), parser))


def check_iiif(document):
    """By the consortium's models, and by its schema too if that was put in the folder by hand."""
    getattr(_iiif_models(), document["type"])(**copy.deepcopy(document))
    if Path(FOLDER, IIIF).exists():
        jsonschema.validate(document, json.loads(Path(FOLDER, IIIF).read_text("utf-8")))
