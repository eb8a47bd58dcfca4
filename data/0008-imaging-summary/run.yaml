# yaml-language-server: $schema=../../schemas/run.schema.json
title: What made the imaging pipeline faster
date: 2027-01-02
workstream: imaging
summarises: [0003, 0004, 0005, 0006, 0007]
