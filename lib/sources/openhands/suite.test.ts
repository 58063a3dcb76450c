import { sourceSuite } from "../testing/suite";
import { openHandsBuilder } from "./testing/builder";

sourceSuite("OpenHands", openHandsBuilder);
