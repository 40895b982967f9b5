import { ContourView } from "../../page/scripts/drawing/contour.js";

export default class CheckView extends ContourView {
  solo = true;
}
