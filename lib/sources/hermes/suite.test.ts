import { sourceSuite } from "../testing/suite";
import { terminalBuilder, webBuilder } from "./testing/builder";

sourceSuite("Hermes (terminal)", terminalBuilder);
sourceSuite("Hermes (web)", webBuilder, { isWritten: true });
