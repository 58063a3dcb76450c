import { sourceSuite } from "../testing/suite";
import { openClawDatabaseBuilder, openClawFileBuilder } from "./testing/builder";

sourceSuite("OpenClaw in JSONL", openClawFileBuilder);
sourceSuite("OpenClaw in SQLite", openClawDatabaseBuilder);
