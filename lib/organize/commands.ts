import { command } from "@/lib/engine/command";
import { changeMany } from "./bulk";
import { bulkRequest, whereRequest } from "./requests";
import { whereIs } from "./whereabouts";

export const organizeCommands = {
  changeMany: command(bulkRequest, changeMany),
  whereIs: command(whereRequest, whereIs),
};
