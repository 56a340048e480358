source: es
language: es
