"""What all API routes share: authentication, naming, paging and the View."""

import json
from collections.abc import Sequence
from functools import cache
from types import NoneType
from typing import Annotated, Any, get_args, get_type_hints

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router
from ninja.parser import Parser
from ninja.security import HttpBearer
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from campaigns.access import Access, access_campaign
from campaigns.accounts import token_with
from campaigns.errors import Forbidden
from campaigns.limits import SESSION_NUMBER, storable
from campaigns.models import Role, Token
from campaigns.viewpoints import Viewpoint

Id = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
Number = Annotated[int, Field(ge=0, le=SESSION_NUMBER)]


class Schema(BaseModel):
    """snake_case here, camelCase on the wire."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        from_attributes=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not (optional := _never_null(cls)):
            return given
        return {k: v for k, v in given.items() if v is not None or to_camel(k) not in optional}


@cache
def _never_null(schema: type[Schema]) -> frozenset[str]:
    """The optional fields for which null has no meaning of its own."""
    return frozenset(
        to_camel(name)
        for name, field in schema.model_fields.items()
        if not field.is_required() and NoneType not in get_args(field.annotation)
    )


class Success(Schema):
    success: bool = True


class Paging(Schema):
    limit: int = Field(100, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=2**31)

    def of(self, rows: QuerySet[Any] | Sequence[Any]) -> list[Any]:
        return list(rows[self.offset : self.offset + self.limit])


class AsOf(Schema):
    session: Number | None = None
    scene: Number | None = None


class ViewBody(Schema):
    viewpoint: Id | None = None
    as_of: AsOf | None = None

    def resolve(self, access: Access) -> Viewpoint:
        as_of = self.as_of or AsOf()
        return access.viewpoint(self.viewpoint, as_of.session, as_of.scene)


class ViewQuery(Schema):
    viewpoint: str | None = None
    as_of_session: Number | None = None
    as_of_scene: Number | None = None

    def resolve(self, access: Access) -> Viewpoint:
        return access.viewpoint(self.viewpoint, self.as_of_session, self.as_of_scene)


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return token_with(token)


class CleanJsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return _cleaned(json.loads(request.body))


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items()}
    return value


class _TypedRouter(Router):
    """Takes a route's response schema from its return annotation."""

    def add_api_operation(self, path: str, methods: Any, view_func: Any, **options: Any) -> None:
        returned = get_type_hints(view_func).get("return")
        if isinstance(returned, type) and issubclass(returned, BaseModel):
            options["response"] = returned
        super().add_api_operation(path, methods, view_func, **options)


def new_router(tag: str) -> Router:
    """Paths start with `/{campaign_id}`; config/api.py mounts the router."""
    return _TypedRouter(tags=[tag], by_alias=True)


def caller(request: HttpRequest) -> tuple[User, Token | None]:
    auth = request.auth  # type: ignore[attr-defined]
    return (auth.user, auth) if isinstance(auth, Token) else (auth, None)


def unlimited_caller(request: HttpRequest) -> User:
    """For a route that makes a new campaign."""
    user, token = caller(request)
    if token and (token.campaign_id or token.viewpoint):
        raise Forbidden("This token is limited to one campaign. Use one that is not.")
    return user


def gm_access(request: HttpRequest, campaign_id: str) -> Access:
    user, token = caller(request)
    return access_campaign(user, campaign_id, role=Role.GM, token=token)


def member_access(request: HttpRequest, campaign_id: str) -> Access:
    user, token = caller(request)
    return access_campaign(user, campaign_id, role=Role.PLAYER, token=token)
