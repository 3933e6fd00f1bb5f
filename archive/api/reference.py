"""The OpenAPI page. Swagger UI and Redoc need styles that the content security policy forbids."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema, groups = api.get_openapi_schema(), defaultdict(list)
        for path, methods in schema["paths"].items():
            for method, operation in methods.items():
                groups[operation["tags"][0]].append(
                    {"method": method, "path": path} | _of(operation)
                )
        shapes = {
            name: {"fields": _fields(shape), "choices": shape.get("enum")}
            for name, shape in sorted(schema["components"]["schemas"].items())
        }
        return render(request, "api/reference.html", {"groups": dict(groups), "shapes": shapes})


def _of(operation: Json) -> Json:
    sent = _content(operation.get("requestBody", {}))
    status, answer = min(operation["responses"].items())
    query = [each for each in operation["parameters"] if each["in"] == "query"]
    return {
        "description": operation.get("description", ""),
        "fields": [_field(each["name"], each["schema"], each["required"]) for each in query]
        + _fields(sent),
        "takes": _type(sent) if "$ref" in sent else None,
        "status": status,
        "gives": _type(_content(answer)),
    }


def _content(message: Json) -> Json:
    return next((each.get("schema", {}) for each in message.get("content", {}).values()), {})


def _fields(shape: Json) -> list[Json]:
    required = shape.get("required", ())
    return [_field(n, own, n in required) for n, own in shape.get("properties", {}).items()]


def _field(name: str, shape: Json, required: bool) -> Json:
    return {
        "name": name,
        "type": _type(shape),
        "required": required,
        "help": shape.get("description"),
    }


def _type(shape: Json) -> Json:
    """In words, with the name of the shape that they refer to, if any."""
    if "anyOf" in shape:
        return (own := _type(shape["anyOf"][0])) | {"text": f"{own['text']} or null"}
    for key, words in (("items", "list of"), ("additionalProperties", "map to")):
        if key in shape:
            return (own := _type(shape[key])) | {"text": f"{words} {own['text']}"}
    name = shape.get("$ref", "").rpartition("/")[2]
    plain = ", ".join(shape.get("enum", ())) or shape.get("format") or shape.get("type", "file")
    return {"text": name or plain, "shape": name}
