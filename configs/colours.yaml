# A variant keeps its colour in every figure. These are Paul Tol's colour-blind-safe muted scheme
# and Okabe and Ito's. A variant that is not listed gets a spare one, by its name.
variants:
  sos: "#332288"
  madc: "#88ccee"
  schoolbook: "#44aa99"
  cios: "#ddcc77"
  dpf: "#cc6677"
  cgbn-style: "#117733"
  rns: "#000000"
  edwards-ecm: "#661100"
  gmp: "#999933"
spare: ["#aa4499", "#882255", "#e69f00", "#d55e00", "#0072b2"]
peers: "#999999"
