include: common.yaml
title: A five-point blur
kernel: blur
