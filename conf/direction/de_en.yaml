source: de
language: de
