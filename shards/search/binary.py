"""Moving many numbers between PostgreSQL and NumPy, without a Python object for each."""

from typing import Any

import numpy as np
import psycopg
from django.db import connection


def fetch_binary(sql: str, params: Any) -> list[Any]:
    """Rows in PostgreSQL's binary form, which spares turning megabytes into hex and back."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        return cursor.execute(sql, params, binary=True).fetchall()


def array_literal(numbers: np.ndarray) -> str:
    """Cast it straight to its type. By way of `::text`, it would be parsed again for every row."""
    return "{" + str(numbers.tolist())[1:-1] + "}"
