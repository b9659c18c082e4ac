include: common.yaml
title: A transpose
kernel: flip
