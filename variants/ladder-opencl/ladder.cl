// The ladder itself.
//
// Source:  Antão, Bajard and Sousa 2012, Algorithm 1 and Table 4.
R"cl(
typedef struct { Residues x, z; } Point;

Residues select_residues(bool condition, Residues a, Residues b) {
  const uint mask = 0 - (uint)condition;
  return (Residues){bitselect(b.first, a.first, mask), bitselect(b.second, a.second, mask)};
}

ROUTINE void swap_if(bool condition, Point* p, Point* q) {
  const Point old = *p;
  *p = (Point){select_residues(condition, q->x, old.x), select_residues(condition, q->z, old.z)};
  *q = (Point){select_residues(condition, old.x, q->x), select_residues(condition, old.z, q->z)};
}

// x + count (u - y). A product y is below u, so this is never negative, and is below 9u.
ROUTINE Residues less(const Lane* in, Residues x, uint count, Residues y, Residues u) {
  return plus(in, x, times(in, count, minus(in, u, y)));
}

// (P, Q) <- (2P, P + Q). The names are the paper's.
INLINED void step_up(const Lane* in, Residues u, Residues b, Residues x_g, Point* p, Point* q) {
  enum { A, B, C, D, E, F, H };
  Residues one[] = {p->x, q->x, p->x, p->z, p->x, p->z, b};
  const Residues by_one[] = {q->z, p->z, q->x, q->z, p->x, p->z, p->z};
  multiply(in, 7, one, by_one);
  const Residues z_q = less(in, one[A], 1, one[B], u), x_q = plus(in, one[A], one[B]);
  const Residues c = plus(in, one[C], times(in, 3, one[D]));
  const Residues a = plus(in, one[E], times(in, 3, one[F]));

  enum { XQ = C, ZQ = H };
  Residues two[] = {a, one[F], c, one[D], one[E], p->x, z_q};
  const Residues by_two[] = {a, one[H], c, x_q, p->x, one[F], z_q};
  multiply(in, 7, two, by_two);
  const Residues g = less(in, plus(in, two[E], two[B]), 3, two[F], u);

  Residues three[] = {b, x_g, p->x, p->z};
  const Residues by_three[] = {two[D], two[ZQ], two[B], g};
  multiply(in, 4, three, by_three);
  *q = (Point){less(in, two[XQ], 4, three[0], u), three[1]};
  *p = (Point){less(in, two[A], 8, three[2], u), times(in, 4, three[3])};
}

// Takes (infinity, G) to (k G, k G + G), so the scalar may have leading zeros. The spare
// multiplications of the last group repeat the last item, to keep its barriers.
kernel __attribute__((reqd_work_group_size(LANES * PER_BLOCK, 1, 1)))
void ladder(global const Constants* all, uint items, global const Start* starts, global End* ends) {
  local Mu mu;
  local Exchange exchange[PER_BLOCK];
  const int lane = get_local_id(0) % LANES, slot = get_local_id(0) / LANES;
  const uint item = get_group_id(0) * PER_BLOCK + slot;
  global const Start* start = starts + min(item, items - 1);
  compute_mu(all, &mu, lane, slot);
  barrier(CLK_LOCAL_MEM_FENCE);

  const Lane in = {lane, all->channel[lane], all->kawamura_bits, all->kawamura_offset, &mu,
                   exchange + slot};
  const Residues u = times(&in, CHANNELS + 2, residues_of(&in, all->field.p));
  const Residues one = residues_of(&in, all->radix), b = residues_of(&in, all->b_times_radix);
  const Residues x_g = residues_of(&in, start->x);

  Point p = {one, {0, 0}}, q = {x_g, one};
  for (int place = all->scalar_bits - 1; place >= 0; --place) {
    const bool bit = start->scalar.limb[place / 32] >> place % 32 & 1;
    swap_if(bit, &p, &q);
    step_up(&in, u, b, x_g, &p, &q);
    swap_if(bit, &p, &q);
  }
  if (item < items && lane < CHANNELS) {
    const Residues coordinates[] = {p.x, p.z, q.x, q.z};
    for (int i = 0; i < 4; ++i) ends[item].xi[i][lane] = coordinates[i].second;
  }
}
)cl"
