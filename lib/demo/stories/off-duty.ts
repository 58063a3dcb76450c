/** Not everything is work, and not everything is in English. */
import { days, hours, paragraphs, reply, type Story, table, user } from "../script";

export const offDuty: Story[] = [
  {
    title: "Sourdough for Saturday morning",
    source: "telegram",
    minutesAgo: days(2) + hours(3),
    steps: [
      user("I want bread out of the oven at 9 on Saturday. Kitchen is about 20°C"),
      reply(
        table(
          ["When", "What"],
          ["Friday 08:00", "Feed the starter"],
          ["Friday 14:00", "Mix, then fold every half hour for two hours"],
          ["Friday 21:30", "Shape, and into the fridge"],
          ["Saturday 07:30", "Heat the oven and the pot"],
          ["Saturday 08:15", "Bake: 20 minutes covered, 25 open"],
        ),
      ),
    ],
  },
  {
    title: "Note to the guest house in Kyoto",
    source: "webui",
    minutesAgo: days(8),
    steps: [
      user("Write a polite note in Japanese: we arrive around 21:00, and would like to leave our bags the next day."),
      reply(
        paragraphs(
          "> お世話になります。当日は21時ごろに到着する予定です。\n> また、翌日チェックアウト後に荷物を預かっていただくことは可能でしょうか。\n> どうぞよろしくお願いいたします。",
          "Add your name and booking number above the first line.",
        ),
      ),
    ],
  },
];
