"""A reverse dictionary in the browser, and an API in the shape of Datamuse's."""

from lexkit_model.server._app import create_app, serve

__all__ = ["create_app", "serve"]
