import { ContourView } from "../../page/scripts/drawing/contour.js";

export default class SideView extends ContourView {
  split = true;
}
