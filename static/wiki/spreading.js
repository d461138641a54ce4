// Stretches a layout over a frame, and pushes apart the labels that would overlap.

const ROUNDS = 120;
const GAP = 10;

/** Each box is `{ x, y, w, h }`, by its centre, and is moved in place. */
export function spread(boxes, width, height) {
  stretch(boxes, "x", "w", width);
  stretch(boxes, "y", "h", height);
  for (let round = 0; round < ROUNDS && separate(boxes); round++) {
    for (const box of boxes) {
      box.x = Math.min(Math.max(box.x, box.w / 2), width - box.w / 2);
      box.y = Math.min(Math.max(box.y, box.h / 2), height - box.h / 2);
    }
  }
}

/** Half by distance and half by rank, so that one outlier does not squeeze the rest into a corner. */
function stretch(boxes, axis, side, length) {
  const ordered = [...boxes].sort((one, other) => one[axis] - other[axis]);
  const least = ordered[0][axis];
  const span = ordered.at(-1)[axis] - least;
  ordered.forEach((box, rank) => {
    const share = span ? ((box[axis] - least) / span + rank / (ordered.length - 1)) / 2 : 0.5;
    box[axis] = box[side] / 2 + share * (length - box[side]);
  });
}

function separate(boxes) {
  let moved = false;
  boxes.forEach((one, at) => {
    for (const other of boxes.slice(at + 1)) {
      const across = (one.w + other.w) / 2 + GAP - Math.abs(one.x - other.x);
      const down = (one.h + other.h) / 2 + GAP - Math.abs(one.y - other.y);
      if (across <= 0.5 || down <= 0.5) continue;
      const [axis, overlap] = across < down ? ["x", across] : ["y", down];
      const push = (one[axis] < other[axis] ? -overlap : overlap) / 2;
      one[axis] += push;
      other[axis] -= push;
      moved = true;
    }
  });
  return moved;
}
