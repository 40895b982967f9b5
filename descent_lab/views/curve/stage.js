import { Curve } from "../../page/scripts/drawing/curve.js";

export default class CurveView extends Curve {
  isMain = true;
}
