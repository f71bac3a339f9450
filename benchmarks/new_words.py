"""Count the everyday new words and idioms that have a definition: python benchmarks/new_words.py data/en

The list is model-written, and was fixed before the sources were read.
"""

import sys

import lexkit
from printing import print_table

WORDS = """
selfie, podcast, emoji, hashtag, blockchain, cryptocurrency, bitcoin, smartphone, vlog, livestream,
webinar, clickbait, crowdfunding, ransomware, chatbot, deepfake, influencer, unfriend, retweet, paywall,
photobomb, staycation, hangry, mansplain, vape, cosplay, fintech, microplastic, coworking, ebook,
screenshot, touchscreen, playlist, username, cyberbullying, bromance, glamping, upcycle, telehealth,
nonbinary, social media, climate change, carbon footprint, machine learning, fake news, social distancing,
gig economy, cloud computing, electric vehicle, food truck, comfort zone, bucket list, plot twist,
side hustle, identity theft, video call, power bank, gender reveal, cancel culture, dark web,
break the ice, spill the beans, piece of cake, under the weather, bite the bullet, cost an arm and a leg,
once in a blue moon, let the cat out of the bag, hit the nail on the head, the last straw,
beat around the bush, call it a day, cut corners, on the same page, elephant in the room,
back to the drawing board, burn the midnight oil, a blessing in disguise, bark up the wrong tree,
get cold feet, go the extra mile, in hot water, jump on the bandwagon, miss the boat, on thin ice,
pull someone's leg, see eye to eye, sit on the fence, take with a grain of salt, throw in the towel,
tip of the iceberg, up in the air, when pigs fly, think outside the box, the ball is in your court,
add insult to injury, rule of thumb, break a leg, over the moon, move the goalposts
"""


def main():
    words = [word.strip() for word in WORDS.split(",")]
    defined = set(lexkit.load(sys.argv[1]).table("definitions", ["word"])["word"])
    missing = [word for word in words if word not in defined]
    print_table(
        ["Words", "With a definition", "Missing"],
        [[len(words), len(words) - len(missing), ", ".join(missing)]],
    )


if __name__ == "__main__":
    main()
