One (XAXIS) { z = pixel:
  z = sqr(z) + pixel, |z| <= 4 }
